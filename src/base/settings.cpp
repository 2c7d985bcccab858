#include "dapple/settings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <ranges>
#include <type_traits>

#include "base/blend_settings.h"
#include "base/log.h"
#include "base/nearest.h"

namespace dapple {
namespace {

/// Every kind of setting is reached as a double, which holds any int, float, switch or enumerator exactly.
struct Access {
    double (*read)(const Settings&);
    void (*write)(Settings&, double);
};

template <auto member>
constexpr Access access_to() {
    using Type = std::remove_cvref_t<decltype(Settings{}.*member)>;
    using Number = std::conditional_t<std::is_enum_v<Type>, int, Type>;
    return {
        .read = [](const Settings& settings) { return static_cast<double>(static_cast<Number>(settings.*member)); },
        .write = [](Settings& settings,
                    double value) { settings.*member = static_cast<Type>(static_cast<Number>(value)); },
    };
}

struct Registry {
    std::vector<SettingInfo> infos;
    std::vector<Access> accesses;
    std::vector<std::string_view> keys;

    Registry() {
#define DAPPLE_NUMBER(type, member, key, initial, least, most, help)                                       \
    add({key, std::is_integral_v<type> ? SettingType::integer : SettingType::real, least, most, {}, help}, \
        access_to<&Settings::member>());
#define DAPPLE_SWITCH(member, key, initial, help) \
    add({key, SettingType::on_off, 0, 1, {}, help}, access_to<&Settings::member>());
#define DAPPLE_CHOICE(type, member, key, initial, names, help) \
    add_choice(key, names, help, access_to<&Settings::member>());
#include "dapple/settings_list.h"
#undef DAPPLE_NUMBER
#undef DAPPLE_SWITCH
#undef DAPPLE_CHOICE
    }

    void add(SettingInfo info, Access access) {
        keys.push_back(info.key);
        infos.push_back(std::move(info));
        accesses.push_back(access);
    }

    void add_choice(std::string_view key, std::string_view names, std::string_view help, Access access) {
        SettingInfo info{.key = key, .type = SettingType::choice, .help = help};
        for (const auto name : std::views::split(names, '|')) {
            info.choices.emplace_back(name.begin(), name.end());
        }
        info.most = static_cast<double>(info.choices.size() - 1);
        add(std::move(info), access);
    }

    [[nodiscard]] std::size_t position_of(std::string_view key) const {
        const auto found = std::ranges::find(keys, key);
        if (found == keys.end()) {
            fail("there is no setting '{}'; the nearest is '{}'", key, nearest_name(key, keys));
        }
        return static_cast<std::size_t>(found - keys.begin());
    }
};

const Registry& registry() {
    static const Registry instance;
    return instance;
}

bool allows(const SettingInfo& info, double value) {
    if (info.type == SettingType::real) {
        // A limit such as 0.1 must admit the float that is nearest to it.
        const auto rounded = static_cast<float>(value);
        return rounded >= static_cast<float>(info.least) && rounded <= static_cast<float>(info.most);
    }
    return value >= info.least && value <= info.most && value == std::floor(value);
}

std::string what_it_takes(const SettingInfo& info) {
    switch (info.type) {
        case SettingType::integer:
            return fmt::format("a whole number from {} to {}", info.least, info.most);
        case SettingType::real:
            return fmt::format("a number from {} to {}", info.least, info.most);
        case SettingType::on_off:
            return "true or false";
        case SettingType::choice:
            return fmt::format("one of {}", fmt::join(info.choices, ", "));
    }
    std::unreachable();
}

[[noreturn]] void refuse(const SettingInfo& info, std::string_view value) {
    fail("the setting '{}' takes {}, not '{}'", info.key, what_it_takes(info), value);
}

std::optional<double> parse(const SettingInfo& info, std::string_view text) {
    if (info.type == SettingType::choice) {
        return static_cast<double>(std::ranges::find(info.choices, text) - info.choices.begin());
    }
    if (info.type == SettingType::on_off && (text == "true" || text == "on")) {
        return 1;
    }
    if (info.type == SettingType::on_off && (text == "false" || text == "off")) {
        return 0;
    }
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, problem] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
    return problem == std::errc() && end == std::to_address(text.end()) ? std::optional(value) : std::nullopt;
}

double checked_value(const Settings& settings, std::size_t position) {
    const double value = registry().accesses[position].read(settings);
    if (!allows(registry().infos[position], value)) {
        refuse(registry().infos[position], fmt::format("{:g}", value));
    }
    return value;
}

/// Here 0 is a choice and not a small number, so nothing lies between it and another value.
constexpr std::array<std::string_view, 4> zero_is_a_choice{"camera.focus_distance", "camera.iso", "gi.ray_length",
                                                           "world.range"};

double value_between(const SettingInfo& info, double from, double to, double share) {
    const bool is_number = info.type == SettingType::real || info.type == SettingType::integer;
    if (!is_number || ((from == 0 || to == 0) && std::ranges::contains(zero_is_a_choice, info.key))) {
        return share < 0.5 ? from : to;
    }
    const double value = std::lerp(from, to, share);
    return info.type == SettingType::integer ? std::round(value) : value;
}

}  // namespace

Settings blend(const Settings& from, const Settings& to, double share) {
    Settings blended;
    for (const auto& [info, access] : std::views::zip(registry().infos, registry().accesses)) {
        access.write(blended, value_between(info, access.read(from), access.read(to), share));
    }
    return blended;
}

void Settings::set(std::string_view key, std::string_view value) {
    const std::size_t position = registry().position_of(key);
    const SettingInfo& info = registry().infos[position];
    const std::optional<double> number = parse(info, value);
    if (!number || !allows(info, *number)) {
        refuse(info, value);
    }
    registry().accesses[position].write(*this, *number);
}

std::string Settings::get(std::string_view key) const {
    const std::size_t position = registry().position_of(key);
    const SettingInfo& info = registry().infos[position];
    const double value = checked_value(*this, position);
    switch (info.type) {
        case SettingType::integer:
            return fmt::to_string(value);
        case SettingType::real:
            return fmt::to_string(static_cast<float>(value));
        case SettingType::on_off:
            return fmt::to_string(value != 0);
        case SettingType::choice:
            return std::string(info.choices[static_cast<std::size_t>(value)]);
    }
    std::unreachable();
}

void Settings::validate() const {
    for (std::size_t position = 0; position < registry().infos.size(); ++position) {
        checked_value(*this, position);
    }
}

std::span<const SettingInfo> all_settings() {
    return registry().infos;
}

}  // namespace dapple
