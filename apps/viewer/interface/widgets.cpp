#include "interface/widgets.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

namespace dapple::viewer {
namespace {

constexpr float label_share = 0.46F;

ImVec2 size_of(std::string_view words) {
    return ImGui::CalcTextSize(words.begin(), words.end());
}

/// Keeps a row's widget apart from those of other rows.
class Row {
public:
    explicit Row(std::string_view label) {
        field(label);
        ImGui::PushID(label.begin(), label.end());
    }
    Row(const Row&) = delete;
    Row& operator=(const Row&) = delete;
    ~Row() { ImGui::PopID(); }
};

/// ImGui lets a typed NaN through its clamp.
bool take(bool changed, float typed, float& value, float least, float most) {
    if (changed && !std::isnan(typed)) {
        value = std::clamp(typed, least, most);
    }
    return changed && !std::isnan(typed);
}

}  // namespace

void text(std::string_view words, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(words.empty() ? "" : words.begin(), words.empty() ? nullptr : words.end());
    ImGui::PopStyleColor();
}

void wrapped_text(std::string_view words, ImU32 color) {
    ImGui::PushTextWrapPos(0);
    text(words, color);
    ImGui::PopTextWrapPos();
}

void right_aligned_text(std::string_view words, ImU32 color) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - size_of(words).x));
    text(words, color);
}

void tooltip(std::string_view words) {
    if (ImGui::BeginItemTooltip()) {
        ImGui::PushTextWrapPos(em(22));
        text(words);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

bool selectable_text(std::string_view words, bool selected, ImGuiSelectableFlags flags) {
    const float start = ImGui::GetCursorPosX();
    const bool clicked = ImGui::Selectable("##row", selected, flags);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start);
    text(words.substr(0, words.find('\n')));
    return clicked;
}

bool begin_combo(const char* id, std::string_view shown) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::CalcItemWidth();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool is_open = ImGui::BeginCombo(id, nullptr, ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec4 clip(corner.x, corner.y, corner.x + width - em(1), corner.y + ImGui::GetFrameHeight());
    list.AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(colors::text),
                 shown.begin(), shown.end(), 0, &clip);
    const ImVec2 tip(corner.x + width - em(0.6F), corner.y + ImGui::GetFrameHeight() / 2 + em(0.16F));
    list.AddTriangleFilled(tip, {tip.x - em(0.22F), tip.y - em(0.26F)}, {tip.x + em(0.22F), tip.y - em(0.26F)},
                           colors::faint_text);
    return is_open;
}

bool section(std::string_view title, bool open_at_first) {
    ImGui::PushStyleColor(ImGuiCol_Header, IM_COL32(255, 255, 255, 10));
    const bool is_open =
        ImGui::CollapsingHeader(std::string(title).c_str(), open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleColor();
    return is_open;
}

void field(std::string_view label, ImU32 color) {
    const float start = ImGui::GetCursorPosX();
    const float width = std::floor(ImGui::GetContentRegionAvail().x * label_share);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec4 clip(corner.x, corner.y, corner.x + width - em(0.2F), corner.y + ImGui::GetFrameHeight());
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, {corner.x, corner.y + ImGui::GetStyle().FramePadding.y},
                                        ImGui::GetColorU32(color), label.begin(), label.end(), 0, &clip);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + width);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool toggle_button(const char* label, bool active, float width) {
    const ImGuiStyle& style = ImGui::GetStyle();
    ImGui::PushStyleColor(ImGuiCol_Button, style.Colors[active ? ImGuiCol_Header : ImGuiCol_Button]);
    ImGui::PushStyleColor(ImGuiCol_Text, active ? colors::accent : colors::text);
    const bool clicked = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return clicked;
}

bool slider(std::string_view label, float& value, float least, float most, const char* format) {
    const Row row(label);
    float typed = value;
    const bool changed = ImGui::SliderFloat("##value", &typed, least, most, format);
    return take(changed, typed, value, least, most);
}

bool angle_slider(std::string_view label, float& radians, float least_degrees, float most_degrees) {
    float degrees = glm::degrees(radians);
    const bool changed = slider(label, degrees, least_degrees, most_degrees, "%.1f\u00B0");
    radians = changed ? static_cast<float>(glm::radians(double{degrees})) : radians;
    return changed;
}

bool checkbox(std::string_view label, bool& value) {
    const Row row(label);
    return ImGui::Checkbox("##value", &value);
}

bool magnitude(std::string_view label, float& value, float least, float most, const char* format) {
    const Row row(label);
    float typed = value;
    const float step = std::isnormal(value) ? std::abs(value) / 100 : 0.01F;
    const bool changed = ImGui::DragFloat("##value", &typed, step, least, most, format);
    return take(changed, typed, value, least, most);
}

bool color(std::string_view label, Float3& value) {
    const Row row(label);
    glm::vec3 shown = convertLinearToSRGB(std::bit_cast<glm::vec3>(value));
    if (ImGui::ColorButton("##swatch", {shown.r, shown.g, shown.b, 1}, ImGuiColorEditFlags_NoTooltip,
                           {ImGui::GetContentRegionAvail().x, 0})) {
        ImGui::OpenPopup("picker");
    }
    bool changed = false;
    if (ImGui::BeginPopup("picker")) {
        ImGui::SetNextItemWidth(em(13));
        changed = ImGui::ColorPicker3("##picker", &shown.r,
                                      ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                          ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex);
        ImGui::EndPopup();
    }
    if (changed) {
        value = std::bit_cast<Float3>(clamp(convertSRGBToLinear(clamp(shown, 0.0F, 1.0F)), 0.0F, 1.0F));
    }
    return changed;
}

bool bright_color(std::string_view label, std::string_view strength_label, Float3& value, float most) {
    const float peak = std::ranges::max(value);
    float strength = peak;
    Float3 hue = peak > 0 ? std::bit_cast<Float3>(std::bit_cast<glm::vec3>(value) / peak) : Float3{1, 1, 1};
    Float3 shown = peak > 0 ? hue : value;
    bool changed = false;
    if (color(label, shown)) {
        // At full value, or the strength would shrink with every frame of a drag in the picker.
        const float brightest = std::ranges::max(shown);
        hue = brightest > 0 ? std::bit_cast<Float3>(std::bit_cast<glm::vec3>(shown) / brightest) : Float3{1, 1, 1};
        strength = peak > 0 ? peak : 1;
        changed = true;
    }
    changed |= magnitude(strength_label, strength, 0, most);
    value = changed ? std::bit_cast<Float3>(std::bit_cast<glm::vec3>(hue) * strength) : value;
    return changed;
}

bool mentions(std::string_view words, std::string_view part) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::contains_subrange(words, part, {}, lower, lower);
}

std::string in_words(std::string_view key) {
    std::string words;
    while (!key.empty()) {
        const std::string_view word = key.substr(0, key.find_first_of("._"));
        key.remove_prefix(std::min(word.size() + 1, key.size()));
        const bool is_initials = std::ranges::contains(std::array{"gi", "aa", "ev", "iso", "ior"}, word);
        words += words.empty() ? "" : " ";
        for (const char letter : word) {
            words += is_initials || words.empty() ? static_cast<char>(std::toupper(letter)) : letter;
        }
    }
    return words;
}

std::string count_text(double count) {
    if (count < 9999.5) {
        return fmt::format("{:.0f}", count);
    }
    const int thousands = std::min(static_cast<int>(std::log10(count / 0.9995) / 3), 4);
    return fmt::format("{:.3g} {}", count / std::pow(1000, thousands), " kMGT"[thousands]);
}

std::string bytes_text(double bytes) {
    constexpr double mebibyte = 1 << 20;
    return bytes < 1024 * mebibyte ? fmt::format("{:.1f} MiB", bytes / mebibyte)
                                   : fmt::format("{:.2f} GiB", bytes / (1024 * mebibyte));
}

}  // namespace dapple::viewer
