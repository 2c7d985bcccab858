#include "io/sources.h"

#include <mutex>
#include <set>

namespace dapple {
namespace {

std::mutex recorders_mutex;
std::vector<SourceRecorder*> living_recorders;

}  // namespace

SourceRecorder::SourceRecorder() {
    const std::scoped_lock lock(recorders_mutex);
    living_recorders.push_back(this);
}

SourceRecorder::~SourceRecorder() {
    const std::scoped_lock lock(recorders_mutex);
    std::erase(living_recorders, this);
}

void SourceRecorder::record(const std::filesystem::path& file) {
    const std::scoped_lock lock(recorders_mutex);
    for (SourceRecorder* recorder : living_recorders) {
        recorder->recorded.push_back(file);
    }
}

std::vector<std::filesystem::path> SourceRecorder::files() const {
    const std::scoped_lock lock(recorders_mutex);
    const std::set distinct(recorded.begin(), recorded.end());
    return {distinct.begin(), distinct.end()};
}

}  // namespace dapple
