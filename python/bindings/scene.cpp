#include <nanobind/stl/pair.h>

#include <ranges>

#include "bindings.h"
#include "dapple/build.h"
#include "scene/items.h"

namespace dapple::python {
namespace {

template <typename Item>
auto names_in(std::vector<Item> Scene::* list) {
    return [list](const Scene& scene) {
        return scene.*list | std::views::transform(&Item::name) | std::ranges::to<std::vector>();
    };
}

void make_mesh(Mesh* self, const Input<float, -1, 3>& positions, const Input<std::uint32_t, -1, 3>& triangles,
               Index material, const Input<float, -1, 3>& normals, const Input<float, -1, 2>& uvs,
               const Input<float, -1, 4>& colors, const std::vector<Input<float, -1, 3>>& morph_targets) {
    Mesh mesh = mesh_from_arrays(span_of<float>(positions), span_of<std::uint32_t>(triangles), material,
                                 span_of<float>(normals), span_of<float>(uvs));
    Primitive& primitive = mesh.primitives.front();
    primitive.colors.assign_range(span_of<Float4>(colors));
    for (const auto& target : morph_targets) {
        primitive.targets.emplace_back().positions.assign_range(span_of<Float3>(target));
    }
    new (self) Mesh(std::move(mesh));
}

template <typename Array>
Size size_of_array(const Array& pixels) {
    return {static_cast<std::uint32_t>(pixels.shape(1)), static_cast<std::uint32_t>(pixels.shape(0))};
}

void bind_environment(nb::module_& module) {
    nb::class_<Environment>(module, "Environment")
        .def_static("constant", [](const Float3& radiance) { return Environment{.radiance = radiance}; })
        .def_static("sky", [] { return Environment{.type = EnvironmentType::sky}; })
        .def_static("read",
                    [](const std::filesystem::path& file) {
                        return Environment{.type = EnvironmentType::map, .map = read_radiance_image(file)};
                    })
        .def_static("map",
                    [](const Input<float, -1, -1, 4>& pixels) {
                        return Environment{
                            .type = EnvironmentType::map,
                            .map = {size_of_array(pixels), span_of<Float4>(pixels) | std::ranges::to<std::vector>()}};
                    })
        .def_rw("intensity", &Environment::intensity)
        .def_rw("rotation", &Environment::rotation)
        .def_rw("toward_sun", &Environment::toward_sun);
}

}  // namespace

void bind_scene(nb::module_& module) {
    bind_environment(module);
    nb::class_<Mesh>(module, "Mesh").def("__init__", make_mesh);
    nb::class_<Image>(module, "Image").def("__init__", [](Image* self, const Input<std::uint8_t, -1, -1, 4>& texels) {
        new (self) Image{.size = size_of_array(texels),
                         .levels = {span_of<std::uint8_t>(texels) | std::ranges::to<std::vector>()}};
    });

    nb::class_<Scene>(module, "Scene")
        .def(nb::init<>())
        .def_ro("settings", &Scene::settings)
        .def("node_names", names_in(&Scene::nodes))
        .def("material_names", names_in(&Scene::materials))
        .def("light_names", names_in(&Scene::lights))
        .def("find_node", find_node)
        .def("find_material", find_material)
        .def("find_light", find_light)
        .def("material", [](const Scene& scene, Index index) { return item_at("material", scene.materials, index); })
        .def("light", [](const Scene& scene, Index index) { return item_at("light", scene.lights, index); })
        .def("links",
             [](const Scene& scene, Index index) {
                 const Node& node = item_at("node", scene.nodes, index);
                 return std::array{node.parent, node.mesh, node.skin, node.light};
             })
        .def("joints", [](const Scene& scene, Index skin) { return item_at("skin", scene.skins, skin).joints; })
        .def("vertices",
             [](const Scene& scene, Index mesh, Index primitive) {
                 const auto& positions =
                     item_at("primitive", item_at("mesh", scene.meshes, mesh).primitives, primitive).positions;
                 return array_of<float>(positions, {positions.size(), 3});
             })
        .def("camera_nodes", camera_nodes)
        .def("viewpoint", nb::overload_cast<const Scene&, Index, double>(viewpoint_of))
        .def("framing",
             [](const Scene& scene, double time, std::array<std::uint32_t, 2> size) {
                 return framing_viewpoint(scene, time, {size[0], size[1]});
             })
        .def("duration", duration)
        .def("set_environment",
             [](Scene& scene, Environment& environment) { scene.environment = std::move(environment); })
        .def("add_image", [](Scene& scene, Image& image) { return add_image(scene, std::move(image)); })
        .def("add_material", add_material)
        .def("add_mesh", [](Scene& scene, Mesh& mesh) { return add_mesh(scene, std::move(mesh)); })
        .def("add_instance",
             [](Scene& scene, Index mesh, const Input<double, 4, 4>& place, const std::string& name) {
                 return add_instance(scene, mesh, matrix_from(place), name);
             })
        .def("add_light", [](Scene& scene, const Light& light, const Input<double, 4, 4>& place) {
            return add_light(scene, light, matrix_from(place));
        });

    module.def(
        "load_scene",
        [](const std::filesystem::path& file, std::optional<std::string> scene, std::optional<std::string> animation,
           std::optional<std::string> variant) {
            return load_scene(file, {std::move(scene), std::move(animation), std::move(variant)});
        },
        "file"_a, "scene"_a.none(), "animation"_a.none(), "variant"_a.none(), nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace dapple::python
