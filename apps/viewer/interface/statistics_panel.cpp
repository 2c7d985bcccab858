#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <numeric>

#include "interface/panels.h"
#include "interface/widgets.h"
#include "stage.h"

namespace dapple::viewer {
namespace {

constexpr double least_frames_wide = 30;

/// An effect keeps its colour while others come and go.
ImU32 color_of_effect(const std::string& name) {
    static std::vector<std::string> known;
    if (!std::ranges::contains(known, name)) {
        known.push_back(name);
    }
    return colors::of_series(std::ranges::find(known, name) - known.begin());
}

double total_of(const std::vector<PassTime>& times) {
    return std::transform_reduce(times.begin(), times.end(), 0.0, std::plus(),
                                 [](const PassTime& time) { return time.milliseconds; });
}

void figure(std::string_view name, std::string_view value, ImU32 color = colors::text) {
    text(name, colors::faint_text);
    ImGui::SameLine();
    right_aligned_text(value, color);
}

/// Behind the row that comes next.
void draw_share(double share, ImU32 color) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width =
        std::max(2.0F, ImGui::GetContentRegionAvail().x * static_cast<float>(std::clamp(share, 0.0, 1.0)));
    const float bottom = corner.y + ImGui::GetTextLineHeight();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + width, bottom}, (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 70));
    list.AddRectFilled(corner, {corner.x + em(0.2F), bottom}, color);
}

void share_row(std::string_view name, std::string_view value, double share, ImU32 color) {
    draw_share(share, color);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(0.5F));
    text(name);
    ImGui::SameLine();
    right_aligned_text(value);
}

std::string milliseconds_text(double milliseconds) {
    return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 10 ? 2 : 1);
}

void pass_graph(const std::deque<FrameStatistics>& frames, const std::vector<PassTime>& effects) {
    std::vector<double> totals(frames.size());
    std::ranges::transform(frames, totals.begin(), &FrameStatistics::milliseconds);
    // One hitch should not flatten all the rest.
    const auto high = totals.begin() + (std::ssize(totals) - 1) * 95 / 100;
    std::ranges::nth_element(totals, high);
    if (!ImPlot::BeginPlot("##passes", {-1, em(6)}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) {
        return;
    }
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%g ms");
    ImPlot::SetupAxesLimits(-std::max(least_frames_wide, static_cast<double>(frames.size() - 1)), 0, 0,
                            std::max(*high * 1.3, 1e-3), ImPlotCond_Always);
    std::vector<double> ages(frames.size());
    std::iota(ages.begin(), ages.end(), 1 - static_cast<double>(frames.size()));
    std::vector<double> lower(frames.size());
    for (const PassTime& effect : effects) {
        std::vector<double> upper = lower;
        for (std::size_t index = 0; index < frames.size(); ++index) {
            for (const PassTime& pass : frames[index].passes) {
                upper[index] += effect_of(pass.name) == effect.name ? pass.milliseconds : 0;
            }
        }
        ImPlot::SetNextFillStyle(ImColor(color_of_effect(effect.name)));
        ImPlot::PlotShaded(effect.name.c_str(), ages.data(), lower.data(), upper.data(), static_cast<int>(ages.size()));
        lower = std::move(upper);
    }
    ImPlot::EndPlot();
}

void passes_section(const Meter& meter) {
    const std::vector<PassTime> passes = meter.recent(&FrameStatistics::passes);
    const std::vector<PassTime> effects = by_effect(passes);
    const double total = total_of(passes);
    pass_graph(meter.frames(), effects);
    figure("All passes", milliseconds_text(total));
    for (const PassTime& effect : effects) {
        const ImGuiID id = ImGui::GetID(effect.name.c_str());
        const ImVec2 start = ImGui::GetCursorPos();
        ImGuiStorage& unfolded = *ImGui::GetStateStorage();
        ImGui::PushID(effect.name.c_str());
        if (ImGui::Selectable("##effect")) {
            unfolded.SetBool(id, !unfolded.GetBool(id));
        }
        ImGui::PopID();
        ImGui::SetCursorPos(start);
        share_row(effect.name, milliseconds_text(effect.milliseconds), effect.milliseconds / total,
                  color_of_effect(effect.name));
        ImGui::Indent(em(1));
        for (const PassTime& pass : passes) {
            if (unfolded.GetBool(id) && effect_of(pass.name) == effect.name) {
                figure(pass.name, milliseconds_text(pass.milliseconds), colors::faint_text);
            }
        }
        ImGui::Unindent(em(1));
    }
}

void tasks_section(const Meter& meter) {
    const std::vector<PassTime> tasks = meter.recent(&FrameStatistics::tasks);
    for (const PassTime& task : tasks) {
        share_row(task.name, milliseconds_text(task.milliseconds), task.milliseconds / total_of(tasks),
                  colors::of_series(0));
    }
}

void rays_section(const FrameStatistics& frame) {
    std::vector<RayCount> effects;
    double total = 0;
    for (const RayCount& count : frame.rays) {
        const auto known = std::ranges::find(effects, effect_of(count.name), &RayCount::name);
        (known != effects.end() ? *known : effects.emplace_back(std::string(effect_of(count.name)))).rays += count.rays;
        total += static_cast<double>(count.rays);
    }
    for (const RayCount& effect : effects) {
        const auto rays = static_cast<double>(effect.rays);
        share_row(effect.name, count_text(rays), rays / std::max(total, 1.0), color_of_effect(effect.name));
    }
    figure("All rays of a frame", count_text(total));
    figure("For each traced pixel",
           fmt::format("{:.2f}", total / std::max(1.0, static_cast<double>(frame.rendered.area()))));
}

void world_section(const FrameStatistics& frame) {
    Settings naming;
    naming.tracer = frame.world.tracer;
    figure("Tracer", naming.get("tracer"));
    for (const auto& [name, member] : {std::pair("Instances", &WorldStatistics::instances),
                                       std::pair("Triangles, as placed", &WorldStatistics::placed_triangles),
                                       std::pair("Triangles in trees", &WorldStatistics::triangles),
                                       std::pair("    merged", &WorldStatistics::merged_triangles),
                                       std::pair("    alpha-tested", &WorldStatistics::tested_triangles),
                                       std::pair("Bottom-level trees", &WorldStatistics::shapes),
                                       std::pair("Fixed objects", &WorldStatistics::fixed_objects),
                                       std::pair("Moving objects", &WorldStatistics::moving_objects)}) {
        figure(name, count_text(static_cast<double>(frame.world.*member)));
    }
    if (frame.indirect_world.triangles != frame.world.triangles) {
        figure("Triangles for bounce light", count_text(static_cast<double>(frame.indirect_world.triangles)));
    }
}

void memory_section(const FrameStatistics& frame) {
    const auto used = static_cast<double>(frame.device_bytes);
    const auto budget = static_cast<double>(frame.budget_bytes);
    figure(fmt::format("{} of {}", bytes_text(used), bytes_text(budget)), fmt::format("{:.1f}%", 100 * used / budget),
           used > budget ? colors::error : colors::text);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, em(0.7F));
    ImGui::Dummy(size);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, colors::field);
    float left = corner.x;
    for (std::size_t index = 0; index < frame.memory.size(); ++index) {
        const auto bytes = static_cast<double>(frame.memory[index].bytes);
        const float right = left + size.x * static_cast<float>(bytes / std::max(used, budget));
        list.AddRectFilled({std::exchange(left, right), corner.y}, {right, corner.y + size.y},
                           colors::of_series(index));
        share_row(frame.memory[index].name, bytes_text(bytes), bytes / used, colors::of_series(index));
    }
}

}  // namespace

void statistics_panel(Session& session, Stage& stage) {
    const Meter& meter = session.meter;
    if (meter.frames().empty()) {
        wrapped_text("No frame has been rendered yet.");
        return;
    }
    const FrameStatistics& frame = meter.frames().back();
    if (section("Device time", true)) {
        passes_section(meter);
    }
    if (section("Processor time")) {
        tasks_section(meter);
    }
    if (section("Rays")) {
        stage.counts_rays = true;
        rays_section(frame);
    }
    if (section("Ray-tracing world")) {
        world_section(frame);
    }
    if (section("Memory")) {
        memory_section(frame);
    }
    ImGui::Spacing();
    wrapped_text(fmt::format("{}\nTraced at {} \u00D7 {}", session.renderer.device().name, frame.rendered.width,
                             frame.rendered.height));
    if (stage.pacer.on_processor) {
        ImGui::Checkbox("Lighten frames in motion", &stage.pacer.lightens);
        tooltip("While anything moves, the CPU device renders a smaller picture with fewer rays and bounces.");
    }
}

}  // namespace dapple::viewer
