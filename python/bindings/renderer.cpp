#include "dapple/renderer.h"

#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include <ranges>

#include "bindings.h"
#include "dapple/view_file.h"

namespace dapple::python {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void make_frame(Frame* self, std::array<std::uint32_t, 2> size, const Viewpoint& viewpoint,
                const std::optional<Intrinsics>& intrinsics, double time, const std::optional<Float3>& background,
                bool transparent) {
    new (self) Frame{.size = {size[0], size[1]}, .viewpoint = viewpoint, .time = time, .intrinsics = intrinsics};
    if (background || transparent) {
        self->background = {background.value_or(Float3{}), transparent};
    }
}

void bind_requests(nb::module_& module) {
    nb::class_<Frame>(module, "Frame")
        .def("__init__", make_frame, "size"_a, "viewpoint"_a, "intrinsics"_a.none(), "time"_a, "background"_a.none(),
             "transparent"_a)
        .def_rw("cut", &Frame::cut)
        .def_rw("interval", &Frame::interval)
        .def_rw("radiance_only", &Frame::radiance_only)
        .def_rw("standalone", &Frame::standalone);

    nb::class_<ViewRequest>(module, "ViewRequest")
        .def("__init__", [](ViewRequest* self, const Frame& frame) { new (self) ViewRequest{frame}; })
        .def("move", [](ViewRequest& view, Index node,
                        const Input<double, 4, 4>& place) { view.transforms.emplace_back(node, matrix_from(place)); })
        .def_rw("materials", &ViewRequest::materials)
        .def_rw("lights", &ViewRequest::lights)
        .def_rw("toward_sun", &ViewRequest::toward_sun, nb::arg().none())
        .def_rw("environment_intensity", &ViewRequest::environment_intensity, nb::arg().none())
        .def_rw("environment_rotation", &ViewRequest::environment_rotation, nb::arg().none());
    module.def("read_views", [](const std::filesystem::path& file, const Scene& scene, const Frame& usual) {
        return read_views(file, scene, usual);
    });

    nb::class_<OutputOptions>(module, "OutputOptions")
        .def(nb::init<>())
        .def("add", &OutputOptions::add)
        .def("add_class", [](OutputOptions& options, const std::string& name,
                             const std::string& pattern) { options.classes.push_back({name, pattern}); })
        .def_ro("display", &OutputOptions::display)
        .def_rw("shadow_catchers", &OutputOptions::shadow_catchers);
}

/// A view of the pixels that keeps the outputs alive, or None.
template <typename Number, typename List>
void add_pixels(nb::class_<Outputs>& type, const char* name, List list) {
    type.def_prop_ro(
        name,
        [list](Outputs& outputs) -> std::optional<Output<Number>> {
            auto& pixels = std::invoke(list, outputs);
            const std::size_t pixel_bytes = sizeof(pixels[0]);
            const std::array<std::size_t, 3> shape{outputs.size.height, outputs.size.width,
                                                   pixel_bytes / sizeof(Number)};
            if (pixels.empty()) {
                return std::nullopt;
            }
            return Output<Number>(reinterpret_cast<Number*>(pixels.data()), shape[2] > 1 ? 3 : 2, shape.data(),
                                  nb::find(&outputs));
        },
        nb::rv_policy::reference);
}

void bind_outputs(nb::module_& module) {
    nb::class_<Outputs> type(module, "Outputs");
    add_pixels<float>(type, "radiance", [](Outputs& outputs) -> auto& { return outputs.radiance.pixels; });
    add_pixels<std::uint8_t>(type, "display", [](Outputs& outputs) -> auto& { return outputs.display.pixels; });
    add_pixels<float>(type, "depth", &Outputs::depth);
    add_pixels<float>(type, "normal", &Outputs::normal);
    add_pixels<float>(type, "albedo", &Outputs::albedo);
    add_pixels<float>(type, "motion", &Outputs::motion);
    add_pixels<std::uint32_t>(type, "instance_ids", &Outputs::instance_ids);
    add_pixels<std::uint32_t>(type, "material_ids", &Outputs::material_ids);
    add_pixels<std::uint32_t>(type, "class_ids", &Outputs::class_ids);
    type.def_prop_ro("size", [](const Outputs& outputs) { return std::pair(outputs.size.width, outputs.size.height); });
    type.def("labels_json", labels_json);
    type.def(
        "write", [](const Outputs& outputs, const std::filesystem::path& file) { write_outputs(file, outputs); },
        WithoutGil());
    type.def("png", [](const Outputs& outputs) {
        const std::vector<std::uint8_t> bytes = png_bytes(outputs.display);
        return nb::bytes(bytes.data(), bytes.size());
    });

    module.def(
        "read_channels",
        [](const std::filesystem::path& file) {
            nb::typed<nb::dict, nb::str, nb::ndarray<nb::numpy>> channels;
            for (ImageChannel& channel : read_channels(file)) {
                const std::size_t height = channel.size.height;
                const std::size_t width = channel.size.width;
                channels[channel.name.c_str()] =
                    channel.numbers.empty()
                        ? nb::cast(array_of<std::uint32_t>(std::move(channel.whole_numbers), {height, width}))
                        : nb::cast(array_of<float>(std::move(channel.numbers), {height, width}));
            }
            return channels;
        },
        "file"_a, "Every channel of an .exr, by name.");
}

/// Distances, points, and node, copy, primitive, triangle and material.
std::tuple<Output<double>, Output<double>, Output<Index>> cast_rays(Renderer& renderer,
                                                                    const Input<double, -1, 7>& rays) {
    static_assert(sizeof(WorldRay) == 7 * sizeof(double));
    const std::size_t count = rays.shape(0);
    std::vector<double> distances(count);
    std::vector<Double3> points(count);
    std::vector<std::array<Index, 5>> things(count);
    {
        const nb::gil_scoped_release released;
        constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
        const SurfaceHit miss{.point = {nowhere, nowhere, nowhere},
                              .distance = std::numeric_limits<double>::infinity()};
        for (std::size_t index = 0; const std::optional<SurfaceHit>& answer : renderer.cast(span_of<WorldRay>(rays))) {
            const SurfaceHit hit = answer.value_or(miss);
            distances[index] = hit.distance;
            points[index] = hit.point;
            things[index++] = {hit.node, hit.copy, hit.primitive, hit.triangle, hit.material};
        }
    }
    return {array_of<double>(std::move(distances), {count}), array_of<double>(std::move(points), {count, 3}),
            array_of<Index>(std::move(things), {count, 5})};
}

void bind_edits(nb::class_<Renderer>& type) {
    using Place = const Input<double, 4, 4>&;
    type.def("set_transform",
             [](Renderer& renderer, Index node, Place place) { renderer.set_transform(node, matrix_from(place)); });
    type.def("world_from_node", [](Renderer& renderer, Index node) { return rows_of(renderer.world_from_node(node)); });
    type.def("set_material", &Renderer::set_material).def("set_light", &Renderer::set_light);
    type.def("set_environment",
             [](Renderer& renderer, Environment& environment) { renderer.set_environment(std::move(environment)); });
    type.def("set_sun", &Renderer::set_sun);
    type.def("set_environment_intensity", &Renderer::set_environment_intensity);
    type.def("set_environment_rotation", &Renderer::set_environment_rotation);
    type.def("set_pose", [](Renderer& renderer, Index skin, const Input<double, -1, 4, 4>& joints) {
        renderer.set_pose(
            skin, span_of<Matrix4>(joints) | std::views::transform(transposed) | std::ranges::to<std::vector>());
    });
    type.def("set_morph_weights", [](Renderer& renderer, Index node, const Input<float, -1>& weights) {
        renderer.set_morph_weights(node, span_of<float>(weights));
    });
    type.def("set_vertices", [](Renderer& renderer, Index mesh, Index primitive, const Input<float, -1, 3>& positions,
                                const Input<float, -1, 3>& normals) {
        renderer.set_vertices(mesh, primitive, span_of<Float3>(positions), span_of<Float3>(normals));
    });
    type.def(
        "set_image", [](Renderer& renderer, Index index, Image& image) { renderer.set_image(index, std::move(image)); },
        WithoutGil());
    type.def("assign_material", &Renderer::assign_material);
    type.def("make_movable", [](Renderer& renderer, const std::vector<Index>& nodes) { renderer.make_movable(nodes); });
    type.def("add_image", [](Renderer& renderer, Image& image) { return renderer.add_image(std::move(image)); });
    type.def("add_material", &Renderer::add_material);
    type.def("add_mesh", [](Renderer& renderer, Mesh& mesh) { return renderer.add_mesh(std::move(mesh)); });
    type.def("add_instance", [](Renderer& renderer, Index mesh, Place place, const std::string& name) {
        return renderer.add_instance(mesh, matrix_from(place), name);
    });
    type.def("add_light", [](Renderer& renderer, const Light& light, Place place) {
        return renderer.add_light(light, matrix_from(place));
    });
    type.def("remove_node", &Renderer::remove_node).def("remove_material", &Renderer::remove_material);
}

}  // namespace

void bind_renderer(nb::module_& module) {
    bind_requests(module);
    bind_outputs(module);

    nb::class_<Renderer> type(module, "Renderer");
    type.def(
        "__init__",
        [](Renderer* self, const std::string& device, bool validation) { new (self) Renderer({device, validation}); },
        WithoutGil());
    type.def_prop_ro("device", &Renderer::device, nb::rv_policy::copy);
    type.def("set_scene", nb::overload_cast<std::shared_ptr<Scene>, const Settings&>(&Renderer::set_scene),
             WithoutGil());
    // Settings are copied, since another thread may change them once the GIL is released.
    type.def("render", [](Renderer& renderer, const Frame& frame,
                          Settings settings) {  // NOLINT(performance-unnecessary-value-param)
        const nb::gil_scoped_release released;
        renderer.render(frame, settings, check_signals);
    });
    type.def("outputs", &Renderer::outputs, WithoutGil());
    type.def("render_views", [](Renderer& renderer, const std::vector<ViewRequest>& views,
                                Settings settings,  // NOLINT(performance-unnecessary-value-param)
                                const OutputOptions& options, const ViewReceiver& receive) {
        const nb::gil_scoped_release released;
        renderer.render_views(views, settings, options, receive);
    });
    type.def("cast", cast_rays);
    type.def(
        "pass_times",
        [](Renderer& renderer) {
            std::map<std::string, double> times;
            for (const PassTime& pass : renderer.statistics().passes) {
                times[pass.name] = pass.milliseconds;
            }
            return times;
        },
        WithoutGil());
    bind_edits(type);
}

}  // namespace dapple::python
