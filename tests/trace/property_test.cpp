#include <fmt/format.h>

#include <algorithm>

#include "brute_force.h"
#include "scene/poser.h"
#include "scenes.h"
#include "trace/benchmark_rays.h"
#include "trace_shaders.h"

namespace dapple {
namespace {

constexpr uint ray_count = 1500;

/// Random, axis-parallel and grazing rays, with every kind of flag and reach.
std::vector<Ray> random_rays(Random& random, const BruteForce& truth) {
    constexpr std::array masks{MASK_ALL, MASK_ALL, MASK_ALL, MASK_SOLID, MASK_GLASS, MASK_GLASS | MASK_BLENDED};
    std::vector<Ray> rays;
    for (uint index = 0; index < ray_count; ++index) {
        Ray ray{.origin = random.point(4),
                .reach = random.below(2) == 0 ? UNLIMITED_REACH : std::max(random.between(-0.2F, 6), 0.0F),
                .direction = random.direction(),
                .flags = masks.at(random.below(masks.size())) | (random.below(3) == 0 ? RAY_SKIPS_BACKS : 0) |
                         (random.below(1U << 16U) << RAY_SEED_SHIFT)};
        const uint kind = random.below(4);
        if (kind == 0) {
            ray.direction *= 0.0F;  // Zeros of both signs
            ray.direction[static_cast<int>(random.below(3))] = random.below(2) == 0 ? 1 : -1;
        }
        const mat3 corners(truth.faces[random.below(truth.faces.size())].corners);
        const vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        if (kind == 1 && length(normal) > 0) {
            const float slope = std::pow(10.0F, random.between(-3, -1));
            ray.direction = normalize(normalize(cross(normal, ray.direction)) + normalize(normal) * slope);
        }
        if (kind < 3) {
            ray.origin = corners * vec3(0.2F, 0.3F, 0.5F) - ray.direction * random.between(0.01F, 3);
        }
        rays.push_back(ray);
    }
    return rays;
}

/// The hit must be one of the crossings, and no certain crossing may lie before it.
bool is_closest(const Hit& hit, const std::vector<BruteForce::Crossing>& crossings) {
    const auto certain = std::ranges::find(crossings, false, &BruteForce::Crossing::doubtful);
    if (hit.instance == ABSENT) {
        return certain == crossings.end();
    }
    return std::ranges::any_of(crossings, [&](const BruteForce::Crossing& crossing) {
        return crossing.instance == hit.instance && crossing.triangle == hit.triangle &&
               std::abs(crossing.distance - hit.distance) < crossing.tolerance &&
               (certain == crossings.end() || hit.distance < certain->distance + certain->tolerance);
    });
}

std::string describe(const Ray& ray, const Hit& hit, const std::vector<BruteForce::Crossing>& crossings) {
    std::string text = fmt::format("along {} {} {}, met instance {} triangle {} at {}, of:", ray.direction.x,
                                   ray.direction.y, ray.direction.z, hit.instance, hit.triangle, hit.distance);
    for (const BruteForce::Crossing& crossing : crossings) {
        text += fmt::format("\n{} {} at {} +- {}", crossing.instance, crossing.triangle, crossing.distance,
                            crossing.tolerance);
    }
    return text;
}

class Tally {
public:
    void check(const BruteForce& truth, const Ray& ray, const Hit& hit, uint occluded, vec3 share) {
        const std::vector<BruteForce::Crossing> crossings = truth.hits(ray);
        EXPECT_TRUE(is_closest(hit, crossings)) << describe(ray, hit, crossings);
        const bool certain = !std::ranges::all_of(crossings, &BruteForce::Crossing::doubtful);
        if (certain || crossings.empty()) {
            EXPECT_EQ(occluded, certain ? 1U : 0U);
            ++(certain ? hits : misses);
        }
        if (const std::optional<dvec3> expected = truth.transmittance(ray)) {
            EXPECT_LT(length(dvec3(share) - *expected), 0.004) << share.r << " for " << expected->r;
            dimmed += expected->r > 0.02 && expected->r < 0.98 ? 1 : 0;
        }
        ++rays;
    }

    /// Stops at the first ray that fails.
    void check(const BruteForce& truth, std::span<const Ray> queue, std::span<const Hit> met,
               std::span<const uint> occluded, std::span<const vec3> shares) {
        for (std::size_t index = 0; index < queue.size(); ++index) {
            check(truth, queue[index], met[index], occluded[index], shares[index]);
            ASSERT_FALSE(testing::Test::HasFailure()) << "ray " << index;
        }
    }

    /// Guards against a test that doubts everything, or whose rays meet nothing.
    ~Tally() {
        EXPECT_GT(hits + misses, rays * 0.9);
        EXPECT_GT(std::min({hits, misses, dimmed}), rays * 0.1);
    }

private:
    int rays = 0;
    int hits = 0;
    int misses = 0;
    int dimmed = 0;
};

TEST_P(TracerTest, AgreesWithBruteForceAfterManyPartialUpdates) {
    constexpr uint copies = 60;
    scene = random_scene(5);
    Random random(5);
    const auto first_copy = static_cast<Index>(scene.nodes.size());
    const Node original = add_mesh(scene, {cube(0)}, {0, 3, 0});
    for (uint copy = 1; copy < copies; ++copy) {
        scene.nodes.push_back(
            {.translation = to_array(dvec3(random.point(4))), .scale = {0.3, 0.3, 0.3}, .mesh = original.mesh});
    }
    // Half of the copies may move from the start, and the rest are released if the tracer can follow them.
    std::vector<bool> moving = moving_nodes(scene);
    std::fill_n(moving.begin() + first_copy, copies / 2, true);
    Poser poser(scene, 0);
    geometry = std::make_unique<Geometry>(graph, scene, poser.pose(), dvec3(0), moving);
    tracer = make_tracer(graph, *geometry, GetParam());

    Tally tally;
    for (int step = 1; step <= 60; ++step) {
        for (int edit = 0; edit < 4; ++edit) {
            const Index node = first_copy + static_cast<Index>(random.below(copies));
            if (geometry->moving[node] || tracer->can_follow(geometry->instances_of(node).front())) {
                geometry->release(node);
                const double size = random.below(5) == 0 ? 0 : random.between(0.2F, 0.6F);
                scene.nodes[node].translation = to_array(dvec3(random.point(4)));
                scene.nodes[node].scale = {size, size, size};
                poser.note_edit(node);
            }
        }
        const double time = std::floor(step / 7.0) / 10;
        geometry->update(graph, poser.at(time));
        if (step % 3 != 1) {
            tracer->update(graph);
        }
        if (step % 30 == 0) {
            const BruteForce truth(*geometry, time);
            const std::vector<Ray> rays = random_rays(random, truth);
            tally.check(truth, rays, closest(rays), occluded(rays), transmittance(rays));
            ASSERT_FALSE(HasFailure()) << "step " << step;
        }
    }
    EXPECT_EQ(geometry->moving != moving, GetParam() == TracerKind::compute);
}

TEST_P(TracerTest, AgreesWithBruteForceOnRandomScenes) {
    Tally tally;
    for (uint seed = 1; seed <= 4; ++seed) {
        scene = random_scene(seed);
        build_world();
        Random random(seed);
        coherent = seed % 2 == 0;
        for (const double time : {0.0, 0.4, 1.0}) {
            if (time > 0) {
                move_to(time);
            }
            const BruteForce truth(*geometry, time);
            const std::vector<Ray> rays = random_rays(random, truth);
            tally.check(truth, rays, closest(rays), occluded(rays), transmittance(rays));
            ASSERT_FALSE(HasFailure()) << "seed " << seed << ", time " << time;
        }
    }
}

/// A closed, bumpy sphere whose triangles share their vertices.
Primitive closed_mesh(Random& random) {
    constexpr uint rings = 24;
    constexpr uint sectors = 40;
    Primitive mesh{.positions = {{0, 1, 0}, {0, -1, 0}}};
    const auto vertex = [&](uint ring, uint sector) {
        return ring % rings == 0 ? ring / rings : 2 + ((ring - 1) * sectors) + (sector % sectors);
    };
    for (uint ring = 0; ring < rings; ++ring) {
        for (uint sector = 0; sector < sectors; ++sector) {
            const vec2 angles = vec2(ring, 2 * sector) / vec2(rings, sectors) * std::numbers::pi_v<float>;
            if (ring > 0) {
                const vec3 outward(sin(angles).x * cos(angles).y, cos(angles).x, sin(angles).x * sin(angles).y);
                mesh.positions.push_back(to_array(outward * random.between(0.999F, 1.001F)));
            }
            mesh.indices.append_range(std::array{vertex(ring, sector), vertex(ring, sector + 1),
                                                 vertex(ring + 1, sector), vertex(ring + 1, sector),
                                                 vertex(ring, sector + 1), vertex(ring + 1, sector + 1)});
        }
    }
    return mesh;
}

TEST_P(TracerTest, NoRayEscapesThroughASharedEdgeOrVertex) {
    Random random(7);
    for (const bool instanced : {false, true}) {
        scene = {.materials = {{}}};
        Node& node = add_mesh(scene, {closed_mesh(random)}, {37.3, -11.9, 5.1});
        node.scale = {3.3, 2.1, 2.7};
        node.rotation = {0.5, 0.1, -0.7, 0.5};
        const vec3 center(to_glm(node.translation));
        if (instanced) {
            scene.nodes.push_back({.mesh = 0});
        }
        build_world();
        std::vector<Ray> rays;
        for (const BruteForce::Face& face : BruteForce(*geometry, 0).faces) {
            for (int attempt = 0; attempt < 24 && face.instance == 0; ++attempt) {
                const double along = attempt % 2 == 0 ? 0 : random.between(0, 1);
                const dvec3 target = mix(face.corners[attempt % 3], face.corners[(attempt + 1) % 3], along);
                const vec3 origin = center + random.point(0.8F);
                rays.push_back({origin, 8, normalize(target - dvec3(origin)), MASK_ALL});
            }
        }
        for (const bool in_packets : {false, true}) {
            coherent = in_packets;
            EXPECT_EQ(std::ranges::count(closest(rays), ABSENT, &Hit::instance), 0) << "of " << rays.size();
            EXPECT_EQ(std::ranges::count(occluded(rays), 0U), 0) << "of " << rays.size();
        }
    }
}

TEST_P(TracerTest, ARayThatLeavesATriangleNeverMeetsItAgain) {
    Random random(11);
    Primitive mesh;
    for (uint triangle = 0; triangle < 300; ++triangle) {
        const vec3 corner = random.point(20);
        const vec3 edge = random.direction() * std::pow(10.0F, random.between(-1, 1));
        const float width = length(edge) * std::pow(10.0F, random.between(-2, 0));
        for (const vec3 position : {corner, corner + edge, corner + 0.3F * edge + width * random.direction()}) {
            mesh.indices.push_back(static_cast<uint>(mesh.positions.size()));
            mesh.positions.push_back(to_array(position));
        }
    }
    for (const bool instanced : {false, true}) {
        scene = {.materials = {{}}};
        add_mesh(scene, {mesh}, {3, -1, 2}).rotation = {0.5, 0.1, -0.7, 0.5};
        if (instanced) {
            scene.nodes.push_back({.translation = {300, 0, 0}, .scale = {2, -1, 0.5}, .mesh = 0});
        }
        build_world();
        std::vector<Ray> rays;
        for (const BruteForce::Face& face : BruteForce(*geometry, 0).faces) {
            for (int attempt = 0; attempt < 30; ++attempt) {
                const vec3 weights = 1.1F + random.point(1);
                const vec3 direction = random.direction();
                rays.push_back(
                    {mat3(face.corners) * (weights / dot(weights, vec3(1))) - direction, 2, direction, MASK_ALL});
            }
        }
        const std::vector<Hit> arrivals = closest(rays);
        const Buffer<Ray> leaving = graph.persistent<Ray>(rays.size());
        graph.compute(
            "leave", shaders::benchmark_rays, Threads{rays.size()},
            BenchmarkRays{read(*geometry), read(graph.upload(rays)), read(graph.upload(arrivals)), write(leaving),
                          write(graph.transient<Ray>(rays.size())), vec3(0, 1, 0), static_cast<uint>(rays.size())});
        const std::vector<Hit> hits = closest(graph.download(leaving));
        int met_again = 0;
        for (std::size_t index = 0; index < rays.size(); ++index) {
            const Hit& hit = hits[index];
            met_again += int{hit.instance != ABSENT && hit.instance == arrivals[index].instance &&
                             hit.triangle == arrivals[index].triangle};
        }
        EXPECT_LT(std::ranges::count(arrivals, ABSENT, &Hit::instance), rays.size() / 50);
        EXPECT_EQ(met_again, 0) << "of " << rays.size();
    }
}

}  // namespace
}  // namespace dapple
