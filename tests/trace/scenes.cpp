#include "scenes.h"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace dapple {
namespace {

constexpr Index first_solid = 10;  // The materials before it go on open meshes

Texture random_texture(Random& random, Scene& scene) {
    Image& image = scene.images.emplace_back(Image{.size = {1 + random.below(24), 1 + random.below(24)}});
    std::vector<std::uint8_t>& texels = image.levels.emplace_back(image.size.area() * 4);
    for (std::size_t index = 0; index < texels.size(); ++index) {
        // Bands that are wholly clear and wholly opaque, with noise between them.
        const std::size_t band = 4 * index / texels.size();
        texels[index] = index % 4 != 3 || band % 3 == 1 ? random.below(256) : (band == 0 ? 0 : 255);
    }
    return {.image = static_cast<Index>(scene.images.size() - 1),
            .uv_set = random.below(2),
            .wrap_u = static_cast<Wrap>(random.below(3)),
            .wrap_v = static_cast<Wrap>(random.below(3)),
            .nearest = random.below(3) == 0,
            .transform = {random.between(0.5F, 1.5F), 0.2F, random.between(-1, 1), -0.3F, 1, random.between(-1, 1)}};
}

void add_materials(Random& random, Scene& scene) {
    for (Index index = 0; index < first_solid + 2; ++index) {
        Material material{.metallic = 0, .double_sided = random.below(2) == 0};
        const bool glass = index >= 8;
        if (index >= 2 && index < first_solid) {
            material.alpha_mode = index < 6 || index == 8 ? AlphaMode::mask : AlphaMode::blend;
            material.alpha_cutoff = random.between(0.2F, 0.6F);
            material.base_color[3] = index % 2 == 0 ? 1 : random.between(0.7F, 1);
            material.texture(TextureSlot::base_color) = index == 7 ? Texture() : random_texture(random, scene);
        }
        if (glass) {
            material.base_color = {random.between(0.7F, 1), random.between(0.7F, 1), 1, material.base_color[3]};
            material.transmission = random.between(0.8F, 1);
            material.metallic = random.between(0, 0.2F);
            material.ior = random.between(1.1F, 2);
            material.solid = index >= first_solid;
            material.attenuation_color = {random.between(0.3F, 1), 1, random.between(0.3F, 1)};
            material.attenuation_distance = random.between(1, 3);
        }
        if (index == 9) {
            material.texture(TextureSlot::transmission) = random_texture(random, scene);
            material.texture(TextureSlot::metallic_roughness) = random_texture(random, scene);
        }
        scene.materials.push_back(material);
    }
}

/// Small, large, thin, axis-aligned and zero-area triangles.
Primitive soup(Random& random, uint count, float size) {
    Primitive primitive{.material = static_cast<Index>(random.below(first_solid))};
    const bool colored = random.below(3) == 0;
    for (uint triangle = 0; triangle < count; ++triangle) {
        const uint kind = random.below(12);
        const vec3 center = random.point(size);
        vec3 spread(kind == 0 ? size : 0.5F);
        spread[static_cast<int>(random.below(3))] *= kind < 4 ? 0.0F : 1.0F;
        const vec2 uv(random.point(2));
        for (uint corner = 0; corner < 3; ++corner) {
            const float thinness = kind == 4 ? 0.0F : (kind == 5 ? 0.02F : 1.0F);
            const vec3 base = corner == 2 ? to_glm(primitive.positions.back()) : center;
            primitive.indices.push_back(static_cast<uint>(primitive.positions.size()));
            primitive.positions.push_back(to_array(base + random.point(1) * spread * (corner == 2 ? thinness : 1)));
            for (std::vector<Float2>& uvs : primitive.uvs) {
                uvs.push_back(std::bit_cast<Float2>(uv + vec2(random.point(kind % 2 == 0 ? 0.05F : 0.7F))));
            }
            if (colored) {
                primitive.colors.push_back({1, 0.5F, 0.75F, static_cast<float>(random.below(5) + 4) / 8});
            }
        }
    }
    return primitive;
}

Matrix4 random_transform(Random& random) {
    vec3 scale = 1.0F + random.point(0.5F);
    scale.x *= random.below(3) == 0 ? -1.0F : 1.0F;
    const float angle = random.below(4) == 0 ? 0 : random.between(0, 6);
    const mat4 placed = glm::translate(mat4(1), random.point(3));
    return to_array(dmat4(glm::scale(glm::rotate(placed, angle, random.direction()), scale)));
}

void animate(Scene& scene, AnimatedProperty property, std::vector<double> values) {
    scene.animations.back().channels.push_back({.node = static_cast<Index>(scene.nodes.size() - 1),
                                                .property = property,
                                                .times = {0, 1},
                                                .values = std::move(values)});
}

void add_deforming(Random& random, Scene& scene) {
    Skin& skin = scene.skins.emplace_back();
    for (int joint = 0; joint < 2; ++joint) {
        skin.joints.push_back(static_cast<Index>(scene.nodes.size()));
        skin.joint_from_mesh.push_back(identity_matrix);
        scene.nodes.emplace_back();
        animate(scene, AnimatedProperty::translation, {0, 1, 0, random.between(-3, 3), random.between(-3, 3), 1});
    }
    Primitive skinned = soup(random, 90, 1);
    for (JointInfluence& influence : skinned.influences.emplace_back(skinned.positions.size())) {
        const float weight = random.between(0.4F, 0.6F);
        influence = {.joints = {0, 1, 0, 0}, .weights = {weight, 1 - weight, 0, 0}};
    }
    add_mesh(scene, {skinned}).skin = 0;

    Primitive morphed = soup(random, 1 + random.below(20), 1);
    MorphTarget& target = morphed.targets.emplace_back();
    for (std::size_t vertex = 0; vertex < morphed.positions.size(); ++vertex) {
        target.positions.push_back(to_array(vec3(2, 0, 0) + random.point(0.5F)));
    }
    Node& node = add_mesh(scene, {morphed});
    node.matrix = random_transform(random);
    node.morph_weights = {0};
    animate(scene, AnimatedProperty::morph_weights, {0, 1});
}

}  // namespace

Primitive square(Index material) {
    return {.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
            .indices = {0, 1, 2, 0, 2, 3},
            .uvs = {std::vector<Float2>{{0, 0}, {1, 0}, {1, 1}, {0, 1}}},
            .material = material};
}

Primitive cube(Index material) {
    Primitive primitive{.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5},
                        .material = material};
    for (int corner = 0; corner < 8; ++corner) {
        primitive.positions.push_back(to_array(Bounds{vec3(-1), vec3(1)}.corner(corner)));
    }
    return primitive;
}

Node& add_mesh(Scene& scene, std::vector<Primitive> primitives, const Double3& translation) {
    scene.meshes.push_back({.primitives = std::move(primitives)});
    return scene.nodes.emplace_back(
        Node{.translation = translation, .mesh = static_cast<Index>(scene.meshes.size() - 1)});
}

Scene random_scene(uint seed) {
    Random random(seed);
    Scene scene;
    scene.animations.push_back({.playing = true});
    add_materials(random, scene);
    for (Index material = 0; material < first_solid; ++material) {
        Primitive primitive = soup(random, 40, 2);
        primitive.material = material;
        add_mesh(scene, {primitive}).matrix = random_transform(random);
    }
    add_mesh(scene, {cube(first_solid)}).matrix = random_transform(random);

    Node& copied =
        add_mesh(scene, {soup(random, 30, 1), soup(random, 1, 1), soup(random, 20, 1), cube(first_solid + 1)});
    for (int copy = 0; copy < 6; ++copy) {
        copied.instances.push_back(random_transform(random));
    }
    const Index shared = copied.mesh;
    scene.nodes.push_back({.scale = {0, 0, 0}, .mesh = shared});
    scene.nodes.push_back({.scale = {-1, 1, 1}, .mesh = shared});
    animate(scene, AnimatedProperty::translation, {-3, 0, 0, 3, 1, 0});
    scene.nodes.push_back({.translation = {0, -2, 1}, .mesh = shared});
    animate(scene, AnimatedProperty::scale, {0, 0, 0, 1, 2, 1});
    add_mesh(scene, {soup(random, 10, 1)});
    animate(scene, AnimatedProperty::scale, {2, 2, 2, 0, 0, 0});
    add_deforming(random, scene);
    return scene;
}

void TracerTest::SetUp() {
    if (!std::ranges::contains(device.info().tracers, GetParam())) {
        GTEST_SKIP() << "the device lacks this tracer";
    }
}

void TracerTest::build_world() {
    tracer.reset();
    geometry = std::make_unique<Geometry>(graph, scene, pose_at(scene, 0), dvec3(0));
    tracer = make_tracer(graph, *geometry, GetParam());
}

void TracerTest::move_to(double time) {
    geometry->update(graph, pose_at(scene, time));
    tracer->update(graph);
}

std::vector<Hit> TracerTest::closest(const std::vector<Ray>& rays) {
    return graph.download(tracer->closest(graph, "closest", {.rays = graph.upload(rays), .coherent = coherent}));
}

std::vector<uint> TracerTest::occluded(const std::vector<Ray>& rays) {
    return graph.download(tracer->occluded(graph, "occluded", {.rays = graph.upload(rays), .coherent = coherent}));
}

std::vector<vec3> TracerTest::transmittance(const std::vector<Ray>& rays) {
    std::vector<vec3> shares;
    const RayQueue queue{.rays = graph.upload(rays), .coherent = coherent};
    for (const uint bits : graph.download(tracer->transmittance(graph, "transmittance", queue))) {
        shares.push_back(unpack_transmittance(bits));
    }
    return shares;
}

std::string tracer_name(const testing::TestParamInfo<TracerKind>& entry) {
    constexpr std::array names{"auto", "compute", "query", "pipeline", "embree"};
    return names.at(static_cast<std::size_t>(entry.param));
}

INSTANTIATE_TEST_SUITE_P(Every, TracerTest,
                         testing::Values(TracerKind::compute, TracerKind::query, TracerKind::pipeline,
                                         TracerKind::embree),
                         tracer_name);

}  // namespace dapple
