// Weather, effects, the landscape's rules and templates, and sound.
#include <fmt/format.h>

#include <algorithm>

#include "dapple/landscape.h"
#include "dapple/weather.h"
#include "interface/panels.h"
#include "interface/widgets.h"
#include "session/nodes.h"

namespace dapple::viewer {
namespace {

/// A setting that overrides the scene's weather. The slider shows what holds, whichever of them gives it.
struct WeatherRow {
    const char* label;
    std::string_view key;
    float value;
    float most;
    const char* format;
    ImGuiSliderFlags flags = 0;
};

void weather_row(Session& session, WeatherRow row, const Settings& initial) {
    ImGui::PushID(row.label);
    setting_label(session, row.key, row.label, initial);
    if (ImGui::SliderFloat("##value", &row.value, 0, row.most, row.format, row.flags | ImGuiSliderFlags_AlwaysClamp)) {
        session.messages.attempt([&] { session.set(row.key, fmt::to_string(row.value)); });
    }
    ImGui::PopID();
}

void weather_rows(Session& session, const Settings& initial) {
    const Weather weather = weather_under(session.scene(), session.settings()).value_or(Weather());
    const TimeOfDay clock = weather.time_of_day.value_or(TimeOfDay());
    constexpr ImGuiSliderFlags wide = ImGuiSliderFlags_Logarithmic;
    for (const WeatherRow& row : std::initializer_list<WeatherRow>{
             {"Time of day", "weather.hour", static_cast<float>(clock.hour), 24,
              weather.time_of_day ? "%.2f h" : "not set"},
             {"Clouds", "weather.clouds", weather.clouds.coverage, 1, "%.2f"},
             {"Haze", "weather.haze", weather.atmosphere.haze, 50, "%.1f", wide},
             {"Fog", "weather.fog", weather.fog.density, 1, "%.4f a metre", wide},
             {"Rain", "weather.rain", weather.rain, 1, "%.2f"},
             {"Snow", "weather.snow", weather.snow, 1, "%.2f"},
             {"Wind", "weather.wind", glm::length(to_glm(weather.wind)), 60, "%.1f m/s"}}) {
        weather_row(session, row, initial);
    }
}

void setting_rows(Session& session, const Settings& initial,
                  std::initializer_list<std::pair<std::string_view, std::string_view>> labels_and_keys) {
    for (const auto& [label, key] : labels_and_keys) {
        setting_row(session, key, label, initial);
    }
}

void rule_rows(Session& session, Index index) {
    constexpr float hectare = 10000;
    const Landscape* base = session.document.edits().landscape.get();
    PlacementRule rule = session.scene().landscape->rules[index];
    float per_hectare = rule.density * hectare;
    bool changed = magnitude("For each hectare", per_hectare, 0, 1e7F, "%.5g");
    rule.density = changed ? per_hectare / hectare : rule.density;
    changed |= magnitude("Spacing", rule.spacing, 0, 1e5F, "%.3g m");
    changed |= magnitude("Least scale", rule.scale[0], 1e-3F, rule.scale[1]);
    changed |= magnitude("Greatest scale", rule.scale[1], rule.scale[0], 1000);
    if (base != nullptr && base->rules[index] != rule && ImGui::TextLink("Reset")) {
        rule = base->rules[index];
        changed = true;
    }
    if (changed) {
        session.messages.attempt([&] { session.document.apply(RuleChange{index, rule}); });
    }
}

/// One rule at a time, chosen from a list.
void placement_rows(Session& session, Index& chosen) {
    const Landscape& landscape = *session.scene().landscape;
    const auto name_of_rule = [&](Index index) {
        const Index species = landscape.rules[index].species;
        const auto earlier =
            std::ranges::count(std::span(landscape.rules).first(index), species, &PlacementRule::species);
        const std::string& name = landscape.species[species].name;
        return earlier > 0 ? fmt::format("{}, rule {}", name, earlier + 1) : name;
    };
    chosen = chosen < std::ssize(landscape.rules) ? chosen : 0;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (begin_combo("##rule", name_of_rule(chosen))) {
        for (Index index = 0; index < std::ssize(landscape.rules); ++index) {
            ImGui::PushID(index);
            chosen = selectable_text(name_of_rule(index), index == chosen) ? index : chosen;
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    rule_rows(session, chosen);
}

void template_rows(Session& session) {
    for (const TemplateSite& site : session.scene().landscape->sites) {
        ImGui::PushID(site.node);
        if (selectable_text(label_of(session.scene(), site.node), site.node == session.selection.node)) {
            session.select(site.node);
            session.frame_selection({1, 1});
        }
        tooltip("Select it, and drag its handles to move or turn it");
        ImGui::PopID();
    }
}

/// Decibels in the middle bands, beside its own level at a metre.
std::string level_of(const HeardSource& source) {
    float energy = 0;
    for (const Float4& gains : {source.direct, source.diffracted, source.reverberant}) {
        energy += (gains[1] * gains[1] + gains[2] * gains[2]) / 2;
    }
    constexpr float inaudible = 1e-12F;
    return source.startled      ? "startled"
           : energy > inaudible ? fmt::format("{:.0f} dB", 10 * std::log10(energy))
                                : "silent";
}

void sound_rows(Session& session, const Settings& initial) {
    if (!has_sound(session.scene())) {
        wrapped_text("This scene is silent. A [sound] table in its file gives it sources.");
        return;
    }
    setting_rows(session, initial,
                 {{"Play", "sound.play"}, {"Layout", "sound.layout"}, {"Volume, dB", "sound.volume"}});
    for (const HeardSource& source : session.heard) {
        text(source.name.empty() ? "sound" : source.name, colors::faint_text);
        tooltip(fmt::format("{:.0f}% in sight, {} early reflections, and a reverberation time of {:.2f} s at 500 Hz",
                            100 * source.visibility, source.reflections, source.reverberation_time[1]));
        ImGui::SameLine();
        right_aligned_text(level_of(source));
    }
}

}  // namespace

void world_panel(Session& session, Index& chosen_rule) {
    const Settings initial = session.default_settings();
    if (section("Weather", true)) {
        weather_rows(session, initial);
    }
    if (section("Water and effects", true)) {
        setting_rows(session, initial,
                     {{"Waves", "water.waves"}, {"Particles", "particles.share"}, {"Ruin", "ruin.spread"}});
        if (session.scene().effects && !session.scene().effects->destruction.breakables.empty()) {
            wrapped_text("Ctrl+click strikes what can break.");
        }
    }
    const std::shared_ptr<const Landscape> landscape = session.scene().landscape;
    if (landscape && !landscape->rules.empty() && section("Placement rules", true)) {
        placement_rows(session, chosen_rule);
    }
    if (landscape && !landscape->sites.empty() && section("Level templates")) {
        template_rows(session);
    }
    if (section("Sound", has_sound(session.scene()))) {
        sound_rows(session, initial);
    }
}

}  // namespace dapple::viewer
