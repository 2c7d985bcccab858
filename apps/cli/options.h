#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "dapple/compare.h"
#include "dapple/renderer.h"

// What the command line asked for, as plain values.
namespace dapple::cli {

/// A wrong command line: exit status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct SceneOptions {
    std::filesystem::path file;
    LoadOptions load;
};

struct CameraOptions {
    std::optional<std::string> camera;
    std::optional<Double3> look_from;
    std::optional<Double3> look_at;
    std::optional<double> vertical_fov;  ///< Radians
    std::optional<Float2> shift;
    bool panorama = false;
    std::optional<double> turntable_seconds;
    std::optional<std::filesystem::path> opencv;
};

struct Sky {};
using EnvironmentSource = std::variant<Sky, Float3, std::filesystem::path>;

struct EnvironmentOptions {
    std::optional<EnvironmentSource> source;
    std::optional<double> rotation;  ///< Radians
    std::optional<float> intensity;
};

struct SettingOptions {
    std::string preset = "balanced";
    std::vector<std::pair<std::string, std::string>> changes;  ///< In the order given
};

/// Both ends are included.
struct FrameRange {
    std::int64_t first = 0;
    std::int64_t last = 0;
};

/// What `render`, `view` and `bench` share.
struct ShotOptions {
    SceneOptions scene;
    CameraOptions camera;
    EnvironmentOptions environment;
    SettingOptions settings;
    std::optional<Background> background;
    DeviceOptions device;
    Size size{960, 540};
    bool has_own_size = false;  ///< Otherwise a calibrated camera brings its size
    int settle = 16;
    double time = 0;
    std::optional<FrameRange> frames;
    double frames_per_second = 30;
};

struct RenderCommand {
    ShotOptions shot;
    std::filesystem::path output;
    OutputOptions outputs;  ///< Beside the picture
    std::optional<std::filesystem::path> views;
    std::optional<int> lead_in;
    bool standalone = false;
    bool denoise = false;
    bool skip_existing = false;
    bool list_missing = false;
    bool list_finished = false;
};

struct ViewCommand {
    ShotOptions shot;
    std::vector<std::string> arguments;  ///< The whole command line, for the viewer's own program to parse again
};

struct BenchCommand {
    ShotOptions shot;
    std::optional<std::filesystem::path> folder;
    std::optional<std::filesystem::path> baseline;
    std::optional<int> count;
    bool skip_tracers = false;
};

struct ListenCommand {
    ShotOptions shot;
    std::filesystem::path output;
    std::optional<double> seconds;
    int sample_rate = 48000;
    bool impulse_response = false;
    std::optional<std::string> source;
    std::optional<Double3> source_at;
};

struct CompareCommand {
    std::filesystem::path image;
    std::filesystem::path reference;
    std::optional<std::filesystem::path> error_map;
    CompareOptions options;
    bool json = false;
};

struct InfoCommand {
    SceneOptions scene;
};

struct PrepareCommand {
    SceneOptions scene;
};

struct DevicesCommand {};

struct SettingsCommand {
    SettingOptions settings;
    bool markdown = false;
};

/// The help or the version, ready to print.
struct PrintCommand {
    std::string text;
};

using Command = std::variant<PrintCommand, RenderCommand, ViewCommand, BenchCommand, ListenCommand, CompareCommand,
                             InfoCommand, PrepareCommand, DevicesCommand, SettingsCommand>;

/// Throws UsageError for whatever can be seen to be wrong without opening a file.
Command parse_command_line(int argument_count, const char* const* arguments);

}  // namespace dapple::cli
