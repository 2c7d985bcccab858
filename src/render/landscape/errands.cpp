#include "render/landscape/errands.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "base/parallel.h"

namespace dapple {

void Errand::run() {
    if (State expected = State::waiting; !state.compare_exchange_strong(expected, State::running)) {
        return;
    }
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    work = nullptr;
    state = State::done;
    state.notify_all();
}

bool Errand::is_done() const {
    if (state != State::done) {
        return false;
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    return true;
}

/// An arena of their own, so that a frame's thread never picks one up while it waits for work of the frame's.
struct ErrandRunners::Pool {
    tbb::task_arena arena{tbb::task_arena::automatic, 1, tbb::task_arena::priority::low};
    tbb::task_group group;
};

ErrandRunners::ErrandRunners() : pool(std::make_unique<Pool>()) {}

ErrandRunners::~ErrandRunners() {
    pool->arena.execute([&] { pool->group.wait(); });
}

void ErrandRunners::send(std::weak_ptr<Errand> errand) {
    pool->arena.enqueue(pool->group.defer([errand = std::move(errand)] {
        if (const std::shared_ptr<Errand> wanted = errand.lock()) {
            wanted->run();
        }
    }));
}

void ErrandRunners::finish(std::span<Errand* const> errands) {
    run_jobs(errands.size(), [&](std::size_t index) { errands[index]->run(); });
    for (const Errand* errand : errands) {
        errand->wait();
    }
}

}  // namespace dapple
