#include "gpu/visible_devices.h"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace dapple::gpu {

std::vector<bool> named_devices(std::string_view list, std::span<const std::string> uuids) {
    constexpr std::string_view uuid_mark = "GPU-";
    std::vector<bool> named(uuids.size());
    for (const auto part : list | std::views::split(',')) {
        std::string_view entry(part);
        entry.remove_prefix(std::min(entry.find_first_not_of(' '), entry.size()));
        std::size_t index = uuids.size();
        if (entry.starts_with(uuid_mark) && entry != uuid_mark) {
            const auto fits = [&](const std::string& uuid) { return uuid.starts_with(entry.substr(uuid_mark.size())); };
            index = std::ranges::find_if(uuids, fits) - uuids.begin();
        } else {
            std::from_chars(entry.begin(), entry.end(), index);
        }
        if (index >= uuids.size()) {
            break;
        }
        named[index] = true;
    }
    return named;
}

}  // namespace dapple::gpu
