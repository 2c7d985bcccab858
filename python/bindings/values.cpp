// The plain values: materials, lights, cameras, settings and devices.
#include <algorithm>

#include "base/log.h"
#include "bindings.h"
#include "dapple/opencv.h"
#include "dapple/settings.h"

namespace dapple::python {
namespace {

using Names = std::vector<std::string_view>;

template <typename Choice>
Choice chosen_among(const Names& names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        std::string all;
        for (const std::string_view known : names) {
            all += fmt::format("{}'{}'", all.empty() ? "" : ", ", known);
        }
        fail("expected one of {}, not '{}'", all, name);
    }
    return static_cast<Choice>(found - names.begin());
}

/// An enumeration as a string. The names are in the enumerators' order.
template <typename Owner, typename Choice>
void add_choice(nb::class_<Owner>& type, const char* name, Choice Owner::* member, const Names& names) {
    type.def_prop_rw(
        name, [=](const Owner& owner) { return names.at(static_cast<std::size_t>(owner.*member)); },
        [=](Owner& owner, std::string_view text) { owner.*member = chosen_among<Choice>(names, text); });
}

template <typename Value>
Value with_fields(const Value& value, const nb::kwargs& fields) {
    const nb::object copy = nb::cast(value, nb::rv_policy::copy);
    for (const auto [name, field] : fields) {
        nb::setattr(copy, name, field);
    }
    return nb::cast<Value>(copy);
}

template <typename Value>
nb::class_<Value> record(nb::module_& module, const char* name, const char* help) {
    nb::class_<Value> type(module, name, help);
    type.def("__init__", [](Value* self, const nb::kwargs& fields) { new (self) Value(with_fields(Value(), fields)); });
    type.def("replace", with_fields<Value>, "A copy with these fields changed.");
    return type;
}

TextureSlot slot_named(std::string_view name) {
    static const Names names{"base_color",
                             "metallic_roughness",
                             "normal",
                             "emissive",
                             "specular",
                             "specular_color",
                             "transmission",
                             "clearcoat",
                             "clearcoat_roughness",
                             "clearcoat_normal",
                             "sheen_color",
                             "sheen_roughness",
                             "anisotropy",
                             "iridescence",
                             "iridescence_thickness",
                             "diffuse_transmission",
                             "diffuse_transmission_color"};
    return chosen_among<TextureSlot>(names, name);
}

void set_base_color(Material& material, const std::vector<float>& color) {
    if (color.size() != 3 && color.size() != 4) {
        fail("a base colour has 3 or 4 numbers, not {}", color.size());
    }
    std::ranges::copy(color, material.base_color.begin());
}

#define DAPPLE_FIELD(Type, name) def_rw(#name, &Type::name)

void bind_material(nb::module_& module) {
    auto type = record<Material>(module, "Material", "glTF's material, with its defaults: `metallic` starts at 1.");
    add_choice(type, "alpha_mode", &Material::alpha_mode, {"opaque", "mask", "blend"});
    type.def_prop_rw("base_color", [](const Material& material) { return material.base_color; }, set_base_color);
    type.def(
        "texture",
        [](const Material& material, std::string_view slot) { return material.texture(slot_named(slot)).image; },
        "slot"_a, "The index of the slot's image, or -1.");
    type.def(
        "with_texture",
        [](Material material, std::string_view slot, Index image, bool nearest) {
            material.texture(slot_named(slot)) = {.image = image, .nearest = nearest};
            return material;
        },
        "slot"_a, "image"_a, "nearest"_a = false,
        "A copy whose slot, such as 'base_color' or 'normal', reads this image.");
    type.DAPPLE_FIELD(Material, name);
    type.DAPPLE_FIELD(Material, metallic);
    type.DAPPLE_FIELD(Material, roughness);
    type.DAPPLE_FIELD(Material, emissive);
    type.DAPPLE_FIELD(Material, emission_casts_shadows);
    type.DAPPLE_FIELD(Material, normal_scale);
    type.DAPPLE_FIELD(Material, alpha_cutoff);
    type.DAPPLE_FIELD(Material, double_sided);
    type.DAPPLE_FIELD(Material, unlit);
    type.DAPPLE_FIELD(Material, ior);
    type.DAPPLE_FIELD(Material, specular);
    type.DAPPLE_FIELD(Material, specular_color);
    type.DAPPLE_FIELD(Material, transmission);
    type.DAPPLE_FIELD(Material, solid);
    type.DAPPLE_FIELD(Material, attenuation_color);
    type.DAPPLE_FIELD(Material, attenuation_distance);
    type.DAPPLE_FIELD(Material, dispersion);
    type.DAPPLE_FIELD(Material, subsurface_distance);
    type.DAPPLE_FIELD(Material, clearcoat);
    type.DAPPLE_FIELD(Material, clearcoat_roughness);
    type.DAPPLE_FIELD(Material, clearcoat_normal_scale);
    type.DAPPLE_FIELD(Material, sheen_color);
    type.DAPPLE_FIELD(Material, sheen_roughness);
    type.DAPPLE_FIELD(Material, anisotropy);
    type.DAPPLE_FIELD(Material, anisotropy_rotation);
    type.DAPPLE_FIELD(Material, iridescence);
    type.DAPPLE_FIELD(Material, iridescence_ior);
    type.DAPPLE_FIELD(Material, iridescence_thickness);
    type.DAPPLE_FIELD(Material, diffuse_transmission);
    type.DAPPLE_FIELD(Material, diffuse_transmission_color);
    type.DAPPLE_FIELD(Material, deformation);
}

void bind_light(nb::module_& module) {
    auto type =
        record<Light>(module, "Light", "It shines along its -Z. Intensity is candela, or lux if it is directional.");
    add_choice(type, "type", &Light::type, {"directional", "point", "spot"});
    add_choice(type, "shadow_method", &Light::shadow_method, {"as-set", "traced", "mapped"});
    type.DAPPLE_FIELD(Light, name);
    type.DAPPLE_FIELD(Light, color);
    type.DAPPLE_FIELD(Light, intensity);
    type.DAPPLE_FIELD(Light, range);
    type.DAPPLE_FIELD(Light, radius);
    type.DAPPLE_FIELD(Light, angular_diameter);
    type.DAPPLE_FIELD(Light, inner_cone);
    type.DAPPLE_FIELD(Light, outer_cone);
    type.DAPPLE_FIELD(Light, casts_shadows);
}

void bind_cameras(nb::module_& module) {
    auto camera = record<Camera>(module, "Projection", "How a camera maps directions to pixels. Angles are radians.");
    add_choice(camera, "type", &Camera::projection, {"perspective", "orthographic", "panorama"});
    camera.DAPPLE_FIELD(Camera, vertical_fov).DAPPLE_FIELD(Camera, half_height);
    camera.DAPPLE_FIELD(Camera, near).DAPPLE_FIELD(Camera, shift);

    nb::class_<Viewpoint>(module, "Viewpoint")
        .def(
            "__init__",
            [](Viewpoint* self, const Input<double, 4, 4>& place) { new (self) Viewpoint{{}, matrix_from(place)}; },
            "world_from_camera"_a)
        .def_rw("projection", &Viewpoint::camera)
        .def_prop_ro(
            "world_from_camera", [](const Viewpoint& view) { return rows_of(view.world_from_camera); },
            nb::rv_policy::move)
        .def_prop_ro(
            "camera_from_world", [](const Viewpoint& view) { return rows_of(opencv_camera_from_world(view)); },
            nb::rv_policy::move);
    module.def("look_at", look_at);
    module.def("opencv_viewpoint", [](const Input<double, 4, 4>& pose) { return opencv_viewpoint(matrix_from(pose)); });

    nb::class_<Intrinsics>(module, "Intrinsics")
        .def("__init__",
             [](Intrinsics* self, std::array<std::uint32_t, 2> size, double fx, double fy, double cx, double cy,
                const std::array<double, 8>& distortion) {
                 new (self) Intrinsics{{size[0], size[1]}, fx, fy, cx, cy, distortion};
             })
        .def_prop_ro("size", [](const Intrinsics& lens) { return std::array{lens.size.width, lens.size.height}; });
}

void bind_settings(nb::module_& module) {
    nb::class_<Settings>(module, "Settings")
        .def(
            "__init__", [](Settings* self, std::string_view name) { new (self) Settings(preset(name)); }, "preset"_a)
        .def("set", &Settings::set)
        .def("get", &Settings::get);
    nb::class_<SettingInfo> info(module, "SettingInfo");
    info.def_ro("key", &SettingInfo::key).def_ro("help", &SettingInfo::help);
    info.def_prop_ro("type", [](const SettingInfo& setting) {
        return Names{"integer", "real", "switch", "choice"}.at(static_cast<std::size_t>(setting.type));
    });
    module.def("all_settings", [] { return std::vector(all_settings().begin(), all_settings().end()); });
}

void bind_devices(nb::module_& module) {
    nb::class_<DeviceInfo>(module, "Device")
        .def_ro("name", &DeviceInfo::name)
        .def_ro("driver", &DeviceInfo::driver)
        .def_ro("uuid", &DeviceInfo::uuid)
        .def_ro("memory_bytes", &DeviceInfo::memory_bytes)
        .def_ro("missing", &DeviceInfo::missing, "Why Dapple cannot use it; empty if it can.")
        .def_ro("assigned", &DeviceInfo::assigned, "False for a GPU that CUDA_VISIBLE_DEVICES leaves out.")
        .def_prop_ro("is_gpu", [](const DeviceInfo& device) { return device.type != DeviceType::cpu; })
        .def("__repr__", [](const DeviceInfo& device) { return fmt::format("<dapple.Device {}>", device.name); });
    module.def("devices", list_devices, "The Vulkan devices, best first. A place in this list is a `device`.");
}

}  // namespace

void bind_values(nb::module_& module) {
    bind_material(module);
    bind_light(module);
    bind_cameras(module);
    bind_settings(module);
    bind_devices(module);
}

}  // namespace dapple::python
