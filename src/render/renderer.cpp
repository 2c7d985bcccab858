#include "dapple/renderer.h"

#include "base/log.h"
#include "render/on_device.h"
#include "render/query/query.h"
#include "render/renderer_state.h"
#include "trace/benchmark.h"

namespace dapple {
namespace {

const FinishedPicture& require_picture(const Drawing& drawing, PictureKind kind) {
    const FinishedPicture& picture = drawing.picture(kind);
    if (!picture.linear.pixels) {
        fail("nothing has been rendered yet");
    }
    return picture;
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
    return gpu::list_devices();
}

Renderer::Renderer(const DeviceOptions& options) : state(std::make_unique<State>(options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device() const {
    return state->device.info();
}

void Renderer::set_scene(std::shared_ptr<Scene> scene, const Settings& settings) {
    Scene* editable = scene.get();
    state->set_scene(std::move(scene), editable, settings);
}

void Renderer::set_scene(std::shared_ptr<const Scene> scene, const Settings& settings) {
    state->set_scene(std::move(scene), nullptr, settings);
}

void Renderer::set_transform(Index node, const NodeTransform& transform) {
    state->scene().set_transform(node, transform.translation, transform.rotation, transform.scale);
}

void Renderer::set_transform(Index node, const Matrix4& parent_from_node) {
    state->scene().set_transform(node, parent_from_node);
}

void Renderer::set_material(Index index, const Material& material) {
    state->scene().set_material(index, material);
}

void Renderer::set_light(Index index, const Light& light) {
    state->scene().set_light(index, light);
}

void Renderer::set_environment(Environment environment) {
    state->scene().set_environment(std::move(environment));
}

void Renderer::set_landscape(std::shared_ptr<const Landscape> landscape) {
    state->scene().set_landscape(std::move(landscape));
}

void Renderer::set_sun(const Double3& toward_sun) {
    state->scene().adjust_environment(toward_sun, environment().intensity, environment().rotation);
}

void Renderer::set_environment_intensity(float intensity) {
    state->scene().adjust_environment(environment().toward_sun, intensity, environment().rotation);
}

void Renderer::set_environment_rotation(float radians) {
    state->scene().adjust_environment(environment().toward_sun, environment().intensity, radians);
}

void Renderer::set_pose(Index skin, std::span<const Matrix4> parent_from_joint) {
    state->scene().set_pose(skin, parent_from_joint);
}

void Renderer::set_morph_weights(Index node, std::span<const float> weights) {
    state->scene().set_morph_weights(node, weights);
}

void Renderer::set_vertices(Index mesh, Index primitive, std::span<const Float3> positions,
                            std::span<const Float3> normals) {
    state->scene().set_vertices(state->graph, mesh, primitive, positions, normals);
}

void Renderer::set_image(Index index, Image image) {
    state->scene().set_image(state->graph, index, std::move(image));
}

void Renderer::assign_material(Index mesh, Index primitive, Index material) {
    state->scene().assign_material(mesh, primitive, material);
}

void Renderer::make_movable(std::span<const Index> nodes) {
    state->scene().make_movable(nodes);
}

Index Renderer::add_image(Image image) {
    return state->scene().add_image(std::move(image));
}

Index Renderer::add_material(const Material& material) {
    return state->scene().add_material(material);
}

Index Renderer::add_mesh(Mesh mesh) {
    return state->scene().add_mesh(std::move(mesh));
}

Index Renderer::add_instance(Index mesh, const Matrix4& world_from_mesh, const std::string& name) {
    return state->scene().add_instance(mesh, world_from_mesh, name);
}

Index Renderer::add_light(const Light& light, const Matrix4& world_from_light) {
    return state->scene().add_light(light, world_from_light);
}

void Renderer::remove_node(Index node) {
    state->scene().remove_node(node);
}

void Renderer::remove_material(Index index) {
    state->scene().remove_material(index);
}

const Environment& Renderer::environment() const {
    return state->scene().environment();
}

Matrix4 Renderer::world_from_node(Index node) {
    const std::vector<dmat4>& transforms = state->scene().pose().world_from_node;
    if (node < 0 || node >= std::ssize(transforms)) {
        fail("there is no node {}: the scene has {}", node, transforms.size());
    }
    return to_array(transforms[node]);
}

Drawn Renderer::render(const Frame& frame, const Settings& settings, const Progress& progress) {
    Drawn drawn = Drawn::nothing;
    state->attempt(frame, settings, [&] { drawn = state->draw(frame, settings, progress); });
    return drawn;
}

double Renderer::converge(const Frame& frame, const Settings& settings, double samples) {
    if (!(samples > 0)) {
        fail("cannot add {} paths to each pixel: the number must be above 0", samples);
    }
    double reached = 0;
    state->attempt(frame, settings, [&] { reached = state->converge(frame, settings, samples); });
    return reached;
}

RadianceImage Renderer::radiance(PictureKind kind) {
    const Picture& picture = require_picture(state->drawing, kind).linear;
    return {picture.size, state->graph.download<vec4, Float4>(picture.pixels)};
}

DisplayImage Renderer::display(PictureKind kind) {
    const FinishedPicture& picture = require_picture(state->drawing, kind);
    if (!picture.developed) {
        fail("the last frame has no displayed picture, since it was rendered with radiance_only");
    }
    return {picture.linear.size, state->graph.download<uint, std::array<std::uint8_t, 4>>(picture.developed)};
}

Renderer::OnDevice Renderer::on_device(PictureKind kind) const {
    const FinishedPicture& picture = state->drawing.picture(kind);
    return {state->graph, picture.linear.size, picture.developed};
}

std::optional<SurfaceHit> Renderer::pick(Float2 place) {
    const DeviceScene& world = state->world();
    const std::optional<Frame>& frame = state->drawing.last_seen;
    const bool is_inside = place[0] >= 0 && place[0] <= 1 && place[1] >= 0 && place[1] <= 1;
    return frame && is_inside ? pick_surface(state->graph, world, *frame, to_glm(place)) : std::nullopt;
}

std::vector<std::optional<SurfaceHit>> Renderer::cast(std::span<const WorldRay> rays) {
    return cast_rays(state->graph, state->world(), rays);
}

void Renderer::build_pipelines_in_background(bool enabled) {
    state->in_background = enabled;
}

std::size_t Renderer::pending_pipelines() {
    return state->graph.pending_pipelines();
}

void Renderer::wait_for_pipelines() {
    state->graph.wait_for_pipelines();
}

FrameStatistics Renderer::statistics() {
    return state->graph.statistics();
}

std::vector<FrameStatistics> Renderer::finished_frames() {
    return state->graph.take_finished_frames();
}

void Renderer::count_rays(bool enabled) {
    state->graph.set_counting_rays(enabled);
}

std::size_t Renderer::prepare(const std::filesystem::path& folder) {
    return prepare_tracer(state->graph, state->world().geometry, folder);
}

std::vector<TracerSpeed> Renderer::time_tracers(const Frame& frame) {
    std::vector<TracerSpeed> speeds;
    const Settings settings = state->scene().built_for;
    state->attempt(frame, settings, [&] {
        state->live->pose(frame.time);
        state->advance(frame, settings, [](const Worlds& /*worlds*/) {});
        state->drawing.realtime.reset();
        speeds =
            dapple::time_tracers(state->graph, state->live->worlds.detailed->geometry, frame.viewpoint, frame.size);
    });
    return speeds;
}

}  // namespace dapple
