#include "dapple/view_file.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/math.h"
#include "dapple/build.h"
#include "scene/context.h"
#include "scene/items.h"
#include "scene/validate.h"

namespace dapple {
namespace {

using ViewJson = nlohmann::ordered_json;

/// An object, all of whose keys must be known.
class JsonFields {
public:
    JsonFields(const ViewJson& value, std::initializer_list<std::string_view> known) : object(value) {
        if (!value.is_object()) {
            fail("expected an object with some of {}", fmt::join(known.begin(), known.end(), ", "));
        }
        for (const auto& [key, entry] : value.items()) {
            if (!std::ranges::contains(known, key)) {
                fail(R"(unknown key "{}"; expected {})", key, fmt::join(known.begin(), known.end(), ", "));
            }
        }
    }

    [[nodiscard]] bool has(const std::string& key) const { return object.contains(key); }

    /// Calls `take` with the value, if the key is there.
    template <typename Take>
    void with(const std::string& key, const Take& take) const {
        if (has(key)) {
            concerning(key, [&] { take(object[key]); });
        }
    }

private:
    const ViewJson& object;
};

/// Nested lists are read row by row, so a NumPy array of any shape serves after tolist().
std::vector<double> all_numbers(const ViewJson& value, int depth = 0) {
    if (value.is_number()) {
        return {value.get<double>()};
    }
    if (!value.is_array() || depth > 2) {
        fail("expected numbers, not {}", value.type_name());
    }
    std::vector<double> numbers;
    for (const ViewJson& entry : value) {
        numbers.append_range(all_numbers(entry, depth + 1));
    }
    return numbers;
}

template <typename Number, std::size_t count>
void take_numbers(const ViewJson& value, std::array<Number, count>& target) {
    const std::vector<double> numbers = all_numbers(value);
    if (numbers.size() != count) {
        fail("expected {} numbers, not {}", count, numbers.size());
    }
    std::ranges::transform(numbers, target.begin(), [](double number) { return static_cast<Number>(number); });
}

template <std::floating_point Number>
void take_numbers(const ViewJson& value, Number& target) {
    if (!value.is_number()) {
        fail("expected a number, not {}", value.type_name());
    }
    target = value.get<Number>();
}

template <typename Target>
void take_numbers(const ViewJson& value, std::optional<Target>& target) {
    take_numbers(value, target.emplace());
}

template <typename Target>
auto into_numbers(Target& target) {
    return [&target](const ViewJson& value) { take_numbers(value, target); };
}

Matrix4 matrix_from_rows(const ViewJson& value) {
    Matrix4 rows;
    take_numbers(value, rows);
    return to_array(transpose(to_glm(rows)));
}

Size size_from(const ViewJson& value) {
    std::array<double, 2> sides{};
    take_numbers(value, sides);
    if (!std::ranges::all_of(sides,
                             [](double side) { return side >= 1 && side <= 16384 && side == std::floor(side); })) {
        fail("expected a width and a height, each a whole number from 1 to 16384");
    }
    return {static_cast<uint>(sides[0]), static_cast<uint>(sides[1])};
}

CalibratedCamera calibrated_camera_from(const ViewJson& value) {
    const JsonFields fields(value, {"size", "K", "distortion", "camera_from_world"});
    if (!fields.has("size") || !fields.has("K")) {
        fail(R"(a camera needs "size" and "K")");
    }
    CalibratedCamera camera;
    Intrinsics& lens = camera.intrinsics;
    fields.with("size", [&](const ViewJson& size) { lens.size = size_from(size); });
    fields.with("K", [&](const ViewJson& rows) {
        std::array<double, 9> k{};
        take_numbers(rows, k);
        if (k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1 || !(k[0] > 0 && k[4] > 0)) {
            fail("expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with focal lengths above 0");
        }
        lens = {lens.size, k[0], k[4], k[2], k[5]};
    });
    fields.with("distortion", [&](const ViewJson& list) {
        const std::vector<double> numbers = all_numbers(list);
        if (!std::ranges::contains(std::array{0U, 4U, 5U, 8U}, numbers.size())) {
            fail("expected 4, 5 or 8 numbers (k1, k2, p1, p2, k3, k4, k5, k6), not {}", numbers.size());
        }
        std::ranges::copy(numbers, lens.distortion.begin());
    });
    fields.with("camera_from_world",
                [&](const ViewJson& rows) { camera.viewpoint = opencv_viewpoint(matrix_from_rows(rows)); });
    return camera;
}

void take_camera(const JsonFields& fields, const Scene& scene, Frame& frame) {
    if (fields.has("look_from") != fields.has("look_at") || (fields.has("look_from") && fields.has("camera"))) {
        fail(R"(give "look_from" and "look_at" together, and without "camera")");
    }
    fields.with("camera", [&](const ViewJson& camera) {
        if (camera.is_string()) {
            frame.viewpoint = viewpoint_of(scene, find_node(scene, camera.get<std::string>()), frame.time);
            frame.camera_path = {};
            return;
        }
        const CalibratedCamera calibrated = calibrated_camera_from(camera);
        frame.intrinsics = calibrated.intrinsics;
        frame.size = calibrated.intrinsics.size;
        if (calibrated.viewpoint) {
            frame.viewpoint = *calibrated.viewpoint;
            frame.camera_path = {};
        }
    });
    if (fields.has("look_from")) {
        Double3 from{};
        Double3 at{};
        fields.with("look_from", into_numbers(from));
        fields.with("look_at", into_numbers(at));
        frame.viewpoint.world_from_camera = look_at(from, at, 1).world_from_camera;
        frame.camera_path = {};
    }
    fields.with("fov", [&](const ViewJson& value) {
        double degrees = 0;
        take_numbers(value, degrees);
        frame.viewpoint.camera = {.vertical_fov = glm::radians(degrees)};
        validate(frame.viewpoint.camera);
        frame.intrinsics.reset();
        frame.camera_path = {};
    });
    fields.with("size", [&](const ViewJson& size) { frame.size = size_from(size); });
}

Material changed_material(const ViewJson& value, Material material, const Scene& scene) {
    const JsonFields fields(value,
                            {"base_color", "metallic", "roughness", "emissive", "specular", "ior", "transmission"});
    fields.with("base_color", [&](const ViewJson& color) {
        Float3 rgb{};
        take_numbers(color, rgb);
        std::ranges::copy(rgb, material.base_color.begin());
    });
    fields.with("metallic", into_numbers(material.metallic));
    fields.with("roughness", into_numbers(material.roughness));
    fields.with("emissive", into_numbers(material.emissive));
    fields.with("specular", into_numbers(material.specular));
    fields.with("ior", into_numbers(material.ior));
    fields.with("transmission", into_numbers(material.transmission));
    validate(material, scene);
    return material;
}

Light changed_light(const ViewJson& value, Light light, const Scene& scene) {
    const JsonFields fields(value, {"color", "intensity", "radius"});
    fields.with("color", into_numbers(light.color));
    fields.with("intensity", into_numbers(light.intensity));
    fields.with("radius", into_numbers(light.radius));
    validate(light, scene);
    return light;
}

/// Reads an object whose keys are the names of things.
template <typename Take>
auto for_each_name(Take take) {
    return [take](const ViewJson& value) {
        if (!value.is_object()) {
            fail("expected an object whose keys are names");
        }
        for (const auto& [name, entry] : value.items()) {
            concerning(fmt::format(R"("{}")", name), [&] { take(name, entry); });
        }
    };
}

ViewRequest view_from(const ViewJson& value, const Scene& scene, const Frame& usual) {
    const JsonFields fields(value, {"camera", "look_from", "look_at", "fov", "size", "time", "transforms", "materials",
                                    "lights", "environment"});
    ViewRequest view{.frame = usual};
    fields.with("time", [&](const ViewJson& time) {
        take_numbers(time, view.frame.time);
        view.frame.viewpoint = usual.camera_path ? usual.camera_path(view.frame.time) : usual.viewpoint;
    });
    take_camera(fields, scene, view.frame);
    fields.with(
        "transforms", for_each_name([&](const std::string& name, const ViewJson& rows) {
            validate_placement(view.transforms.emplace_back(find_node(scene, name), matrix_from_rows(rows)).second);
        }));
    fields.with("materials", for_each_name([&](const std::string& name, const ViewJson& changes) {
                    const Index index = find_material(scene, name);
                    view.materials.emplace_back(index, changed_material(changes, scene.materials[index], scene));
                }));
    fields.with("lights", for_each_name([&](const std::string& name, const ViewJson& changes) {
                    const Index index = find_light(scene, name);
                    view.lights.emplace_back(index, changed_light(changes, scene.lights[index], scene));
                }));
    fields.with("environment", [&](const ViewJson& changes) {
        const JsonFields environment(changes, {"intensity", "rotation", "toward_sun"});
        environment.with("intensity", into_numbers(view.environment_intensity));
        environment.with("rotation", into_numbers(view.environment_rotation));
        environment.with("toward_sun", into_numbers(view.toward_sun));
        view.environment_rotation = view.environment_rotation.transform([](float turn) { return glm::radians(turn); });
        validate(Environment{.toward_sun = view.toward_sun.value_or(Double3{0, 1, 0}),
                             .intensity = view.environment_intensity.value_or(1),
                             .rotation = view.environment_rotation.value_or(0)});
    });
    return view;
}

ViewJson parse_view_file(const std::filesystem::path& file) {
    static constexpr int deepest = 16;
    const auto limit_depth = [](int depth, ViewJson::parse_event_t /*event*/, ViewJson& /*value*/) {
        if (depth > deepest) {
            fail("it is nested more than {} deep", deepest);
        }
        return true;
    };
    const std::vector<std::uint8_t> bytes = read_file(file);
    try {
        return concerning(file.string(), [&] { return ViewJson::parse(bytes.begin(), bytes.end(), limit_depth); });
    } catch (const ViewJson::exception& error) {
        const std::string_view message = error.what();
        fail("{}: {}", file.string(), message.substr(message.find(' ') + 1));  // After the library's code for the error
    }
}

}  // namespace

CalibratedCamera read_opencv_camera(const std::filesystem::path& file) {
    const ViewJson root = parse_view_file(file);
    const bool is_labels = root.is_object() && root.contains("camera");
    return concerning(file.string(), [&] { return calibrated_camera_from(is_labels ? root["camera"] : root); });
}

std::vector<ViewRequest> read_views(const std::filesystem::path& file, const Scene& scene, const Frame& usual,
                                    std::vector<std::string>* texts) {
    const ViewJson root = parse_view_file(file);
    return concerning(file.string(), [&] {
        const JsonFields fields(root, {"version", "views"});
        if (!fields.has("version") || root["version"] != 1 || !fields.has("views") || !root["views"].is_array() ||
            root["views"].empty()) {
            fail(R"(expected "version": 1, and a list of "views" that is not empty)");
        }
        std::vector<ViewRequest> views;
        for (const ViewJson& view : root["views"]) {
            views.push_back(
                concerning(fmt::format("view {}", views.size()), [&] { return view_from(view, scene, usual); }));
            if (texts != nullptr) {
                texts->push_back(view.dump());
            }
        }
        return views;
    });
}

}  // namespace dapple
