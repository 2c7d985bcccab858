#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dapple/opencv.h"

// What a frame gives beside its colour. Data is of the first surface through each pixel's centre, with no jitter or
// blur. Glass and blended surfaces count, and the holes of cutouts do not.
namespace dapple {

/// Nodes whose names match the pattern, in which * is any text and ? any one character, belong to the class.
struct ClassRule {
    std::string name;
    std::string pattern;
};

struct OutputOptions {
    bool radiance = false;
    bool display = false;
    bool depth = false;
    bool normal = false;
    bool albedo = false;
    bool motion = false;
    bool ids = false;  ///< Instance, material and class, and the list of objects

    /// A node that matches, with all below it, is one object. The first rule that matches counts.
    std::vector<ClassRule> classes;

    /// Patterns of nodes that show only the shadows on them, as alpha. They need a transparent background.
    std::vector<std::string> shadow_catchers;

    /// Turns on the member of this name. Throws if there is none.
    void add(std::string_view name);
    [[nodiscard]] bool has_data() const { return depth || normal || albedo || motion || ids; }
};

struct SeenObject {
    std::uint32_t id = 0;
    Index node = none;
    Index copy = none;  ///< Among Node::instances
    std::string name;
    std::uint32_t class_id = 0;
    std::uint64_t pixels = 0;
    std::array<std::uint32_t, 4> box{};  ///< Left, top, width and height of those pixels
    Matrix4 world_from_object = identity_matrix;
};

/// Each list of pixels is empty unless it was asked for, and has its top row first. An id of 0 is nothing.
struct Outputs {
    Size size;
    RadianceImage radiance;
    DisplayImage display;
    std::vector<float> depth;    ///< Metres along the camera's axis, or from a panorama's centre. Infinite for the sky
    std::vector<Float3> normal;  ///< In the world, on the camera's side, with normal maps
    std::vector<Float3> albedo;  ///< The linear base colour
    std::vector<Float2> motion;  ///< Pixels, right and down, to where the point was in the frame before
    std::vector<std::uint32_t> instance_ids;  ///< SeenObject::id: the node's index plus 1, or higher for a copy
    std::vector<std::uint32_t> material_ids;  ///< The material's index plus 1
    std::vector<std::uint32_t> class_ids;

    std::vector<SeenObject> objects;              ///< In order of their ids
    std::vector<std::string> material_names;      ///< By id
    std::vector<std::string> class_names;         ///< By id: in the order in which the rules first name them
    std::optional<Intrinsics> intrinsics;         ///< Empty unless the camera is a perspective one
    Matrix4 camera_from_world = identity_matrix;  ///< In OpenCV's axes
    double time = 0;
};

/// The camera, the names and the objects with their boxes and poses.
std::string labels_json(const Outputs& outputs);

/// Writes the picture. Data goes into the layers of an .exr, or else into NAME.data.exr beside the picture, and with
/// any data comes NAME.labels.json. The picture is written last.
void write_outputs(const std::filesystem::path& picture, const Outputs& outputs);

/// The files that write_outputs() makes, the picture first.
std::vector<std::filesystem::path> output_files(const std::filesystem::path& picture, bool has_data);

/// One of the two lists has its pixels.
struct ImageChannel {
    std::string name;
    Size size;
    std::vector<float> numbers;
    std::vector<std::uint32_t> whole_numbers;
};

/// Every channel of an .exr, as it is stored.
std::vector<ImageChannel> read_channels(const std::filesystem::path& file);

/// The bytes of a .png.
std::vector<std::uint8_t> png_bytes(const DisplayImage& image);

}  // namespace dapple
