#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dapple/image.h"
#include "dapple/material.h"
#include "dapple/types.h"

// A scene is plain data in glTF's conventions: metres, +Y up, cameras and lights face -Z, angles in radians.
namespace dapple {

/// Displacements, one for each vertex. Normals and tangents may be empty.
struct MorphTarget {
    std::vector<Float3> positions;
    std::vector<Float3> normals;
    std::vector<Float3> tangents;
};

/// Four of the joints that move a vertex.
struct JointInfluence {
    std::array<std::uint16_t, 4> joints{};
    Float4 weights{};
};

/// Triangles of one material, counter-clockwise from the front. An attribute is empty or has an entry for each
/// position.
struct Primitive {
    std::vector<Float3> positions;
    std::vector<std::uint32_t> indices;  ///< Three for each triangle
    std::vector<Float3> normals;         ///< Where empty or zero, the triangle's own is used
    std::vector<Float4> tangents;        ///< w is the sign of the bitangent. Needed by normal maps and anisotropy
    std::array<std::vector<Float2>, 2> uvs;
    std::vector<Float4> colors;                           ///< Linear; multiplies the base colour and its alpha
    std::vector<std::vector<JointInfluence>> influences;  ///< One list for each set of four; weights sum to 1
    std::vector<MorphTarget> targets;
    Index material = 0;
};

struct Mesh {
    std::string name;
    std::vector<Primitive> primitives;
};

struct Skin {
    std::vector<Index> joints;  ///< Nodes
    std::vector<Matrix4> joint_from_mesh;
};

/// A panorama is equirectangular, 360 by 180 degrees whatever the picture's shape, with -Z in its middle.
enum class Projection { perspective, orthographic, panorama };

struct Camera {
    std::string name;
    Projection projection = Projection::perspective;
    double vertical_fov = 0.7;
    double half_height = 1;  ///< Orthographic only
    double near = 0;         ///< Nothing nearer than this plane is seen. There is no far plane
    Float2 shift{0, 0};      ///< Moves the picture's window right and up, in picture heights. Not for a panorama
};

/// How a lamp's intensity varies with direction, blended linearly between the given angles.
struct LightProfile {
    std::string name;
    std::vector<float> polar_angles;  ///< Rising, from the lamp's -Z. No light leaves outside them
    std::vector<float> azimuths;      ///< Rising from 0 at +X, through +Y, to 2 pi; or only one, for a round beam
    std::vector<float> factors;       ///< Of Light::intensity: for each azimuth, one for each polar angle
};

enum class LightType { directional, point, spot };

enum class ShadowMethod { as_set, traced, mapped };

struct Light {
    std::string name;
    LightType type = LightType::point;
    Float3 color{1, 1, 1};
    float intensity = 1;  ///< Lux for a directional light, otherwise candela
    float range = std::numeric_limits<float>::infinity();
    float radius = 0;                     ///< Point and spot
    float angular_diameter = 0.0092502F;  ///< Directional: the sun's 0.53 degrees
    float inner_cone = 0;                 ///< Spot: from the axis
    float outer_cone = 0.78539816F;
    bool casts_shadows = true;
    Index profile = none;                               ///< Point and spot
    ShadowMethod shadow_method = ShadowMethod::as_set;  ///< In the real-time frame
};

struct Node {
    std::string name;
    Index parent = none;  ///< Always an earlier node
    Double3 translation{0, 0, 0};
    Quaternion rotation{0, 0, 0, 1};
    Double3 scale{1, 1, 1};
    std::optional<Matrix4> matrix;  ///< Replaces the three above
    Index mesh = none;
    Index skin = none;
    Index camera = none;
    Index light = none;
    std::vector<float> morph_weights;
    std::vector<Matrix4> instances;  ///< node_from_instance. If there are any, the mesh is drawn once at each
    bool indirect = true;            ///< False keeps it and its children out of real-time bounce light and gloss
};

enum class AnimatedProperty { translation, rotation, scale, morph_weights };
enum class Interpolation { step, linear, cubic };

struct AnimationChannel {
    Index node = none;
    AnimatedProperty property = AnimatedProperty::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;
    std::vector<double> values;  ///< Key after key; a cubic key is in-tangent, value, out-tangent
};

struct Animation {
    std::string name;
    std::vector<AnimationChannel> channels;
    bool playing = false;  ///< Every playing animation applies. Each holds its last key
};

/// A box within which other settings hold while the camera is inside.
struct Volume {
    std::string name;
    Index node = none;          ///< The box is centred on it, in its axes
    Double3 size{1, 1, 1};      ///< Before the node's scale
    double priority = 0;        ///< Where volumes overlap, the highest is applied last
    double blend_distance = 0;  ///< Metres outside the box over which its effect fades
    std::vector<std::pair<std::string, std::string>> settings;
};

enum class EnvironmentType { constant, map, sky };

/// The light that arrives from beyond the scene.
struct Environment {
    EnvironmentType type = EnvironmentType::constant;
    Float3 radiance{0, 0, 0};               ///< Constant
    RadianceImage map;                      ///< Equirectangular: u = 0.5 + atan2(z, x) / (2 pi), top row at +Y
    Double3 toward_sun{0.35, 0.85, 0.394};  ///< Sky, which includes its sun
    float intensity = 1;
    float rotation = 0;  ///< Of the map, counter-clockwise about +Y seen from above
};

// Parts that most scenes lack. Each has a header of its own name.
struct Landscape;
struct Weather;
struct Effects;
struct Soundscape;

struct Scene {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<Skin> skins;
    std::vector<Camera> cameras;
    std::vector<Light> lights;
    std::vector<LightProfile> light_profiles;
    std::vector<Animation> animations;
    std::vector<Volume> volumes;
    /// Without one, a scene that brings no lighting of its own gets the sky, and any other gets darkness.
    std::optional<Environment> environment;
    std::shared_ptr<const Landscape> landscape;    ///< Terrain, and the rules that place things on it
    std::shared_ptr<const Weather> weather;        ///< Fog, clouds and rain
    std::shared_ptr<const Effects> effects;        ///< Particles, and what can break
    std::shared_ptr<const Soundscape> soundscape;  ///< Sources of sound, and how materials take it

    std::vector<std::pair<std::string, std::string>> settings;  ///< Keys and values that a scene file asks for
    std::vector<std::string> variants;                          ///< The material variants that could be chosen
    std::filesystem::path prepared_folder;  ///< Where Renderer::prepare() may have saved trees. load_scene() sets it
    std::uint64_t undrawn_points = 0;
    std::uint64_t undrawn_lines = 0;
};

struct LoadOptions {
    std::optional<std::string> scene;      ///< Name or index among a glTF file's scenes. Default: the file's choice
    std::optional<std::string> animation;  ///< Name or index. Default: the first
    std::optional<std::string> variant;    ///< Name or index of a material variant
};

/// Reads a model or a .toml scene file.
Scene load_scene(const std::filesystem::path& file, const LoadOptions& options = {});

/// A camera at a place in the world.
struct Viewpoint {
    Camera camera;
    Matrix4 world_from_camera = identity_matrix;
};

Viewpoint look_at(const Double3& from, const Double3& at, double vertical_fov);

/// The nodes that hold a camera, in the order of the scene's cameras.
std::vector<Index> camera_nodes(const Scene& scene);

Viewpoint viewpoint_of(const Scene& scene, Index camera_node, double time);

/// Frames the scene as posed at that time, from the +Z side, a little above and to the right.
Viewpoint framing_viewpoint(const Scene& scene, double time, Size picture);

/// A camera that circles the upright axis through `center`, counter-clockwise seen from above.
struct Turntable {
    Viewpoint start;
    Double3 center{0, 0, 0};
    double seconds = 8;  ///< For one turn
};

Viewpoint viewpoint_of(const Turntable& turntable, double time);

/// Circles the middle of the scene as posed at that time, far enough off to keep all of it in the picture.
Turntable framing_turntable(const Scene& scene, double time, Size picture);

/// Seconds until the last key of the playing animations.
double duration(const Scene& scene);

}  // namespace dapple
