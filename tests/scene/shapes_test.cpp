#include "scene/shapes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "dapple/error.h"

namespace dapple::shapes {
namespace {

constexpr double pi = std::numbers::pi;

/// Checks that the shape has no cracks and that its normals are on its triangles' fronts, and returns its volume.
double volume_of_solid(const Primitive& shape) {
    std::map<std::pair<Float3, Float3>, int> unpaired_edges;
    double volume = 0;
    double worst_alignment = 1;
    for (std::size_t first = 0; first < shape.indices.size(); first += 3) {
        const auto position = [&](std::size_t corner) { return shape.positions[shape.indices[first + corner % 3]]; };
        const dvec3 a = to_glm(position(0));
        const dvec3 area = cross(dvec3(to_glm(position(1))) - a, dvec3(to_glm(position(2))) - a) / 2.0;
        volume += dot(a, area) / 3;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            ++unpaired_edges[{position(corner), position(corner + 1)}];
            --unpaired_edges[{position(corner + 1), position(corner)}];
            const dvec3 normal = to_glm(shape.normals[shape.indices[first + corner]]);
            worst_alignment = std::min(worst_alignment, dot(normal, normalize(area)));
        }
    }
    EXPECT_EQ(std::ranges::count_if(unpaired_edges, [](const auto& edge) { return edge.second != 0; }), 0);
    EXPECT_GT(worst_alignment, 0.7);
    return volume;
}

TEST(Shapes, SolidsAreClosedAndHoldTheirVolume) {
    EXPECT_NEAR(volume_of_solid(box({1, 2, 3}, 0)), 6, 1e-6);
    EXPECT_NEAR(volume_of_solid(lathe(sphere_profile(1, 128), 128)), 4 * pi / 3, 0.01);
    EXPECT_NEAR(volume_of_solid(lathe(cylinder_profile(1, 1, 2), 128)), 2 * pi, 0.01);
    EXPECT_NEAR(volume_of_solid(lathe(cylinder_profile(1, 0, 3), 128)), pi, 0.01);
    EXPECT_NEAR(volume_of_solid(lathe(torus_profile(1, 0.25F, 128), 128)), 2 * pi * pi / 16, 0.01);
    EXPECT_NEAR(volume_of_solid(extrusion(arch_outline({3, 4}, {2, 3}, 128), 1)), 12 - 4 - pi / 2, 0.01);
    EXPECT_NEAR(volume_of_solid(extrusion(arch_outline({3, 4}, {2, 1}, 128), 1)), 12 - pi / 2, 0.01);
    EXPECT_NEAR(volume_of_solid(tube({{0, 0, 0}, {0, 3, 4}}, 1, 1, 128)), 5 * pi, 0.01);
}

TEST(Shapes, ABevelLiesBetweenAChamferAndATrueRounding) {
    // A unit core, grown by 0.1: six slabs, twelve edges and eight corners.
    const double volume = volume_of_solid(box(vec3(1.2F), 0.1F));
    EXPECT_GT(volume, 1.6 + 12 * 0.005);
    EXPECT_LT(volume, 1.6 + 3 * pi * 0.01 + 4 * pi / 3 * 0.001);
}

TEST(Shapes, ABentTubeHoldsItsSectionTimesItsLength) {
    std::vector<vec3> quarter_circle;
    for (int step = 0; step <= 64; ++step) {
        quarter_circle.emplace_back(std::cos(step * pi / 128), std::sin(step * pi / 128), 0);
    }
    EXPECT_NEAR(volume_of_solid(tube(quarter_circle, 0.1F, 0.1F, 64)), pi * 0.01 * pi / 2, 2e-4);
}

TEST(Shapes, PointsMayRunInEitherDirection) {
    Outline profile = cylinder_profile(1, 1, 1);
    std::ranges::reverse(profile);
    EXPECT_NEAR(volume_of_solid(lathe(profile, 4)), 2, 1e-5);
    EXPECT_NEAR(volume_of_solid(extrusion({{0, 0}, {0, 1}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}}, 1)), 3, 1e-6);
}

TEST(Shapes, RandomConcaveOutlinesKeepTheirArea) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 50; ++trial) {
        const int corners = 3 + trial;
        Outline star;
        for (int corner = 0; corner < corners; ++corner) {
            const double angle = 2 * pi * corner / corners;
            star.emplace_back(dvec2(std::cos(angle), std::sin(angle)) * static_cast<double>(1 + random() % 9));
        }
        double area = 0;
        for (int corner = 0; corner < corners; ++corner) {
            area += length(star[corner]) * length(star[(corner + 1) % corners]) * std::sin(2 * pi / corners) / 2;
        }
        EXPECT_NEAR(volume_of_solid(extrusion(star, 1)), area, 1e-3) << corners;
    }
}

TEST(Shapes, PointsThatMakeNoSurfaceAreRefused) {
    EXPECT_THROW(extrusion({{0, 0}, {2, 1}, {2, 0}, {0, 2}}, 1), Error);
    EXPECT_THROW(extrusion({{0, 0}, {1, 1}, {2, 2}}, 1), Error);
    EXPECT_THROW(extrusion({{1, 1}, {1, 1}, {1, 1}}, 1), Error);
    EXPECT_THROW(lathe({{0, 0}, {0, 1}}, 8), Error);
    EXPECT_THROW(tube({{1, 2, 3}, {1, 2, 3}}, 1, 1, 8), Error);
}

TEST(Shapes, ASpheresNormalsPointAwayFromItsCentre) {
    const Primitive sphere = lathe(sphere_profile(2, 48), 48);
    for (std::size_t vertex = 0; vertex < sphere.positions.size(); ++vertex) {
        ASSERT_LT(distance(to_glm(sphere.normals[vertex]), to_glm(sphere.positions[vertex]) / 2.0F), 1e-4);
    }
}

TEST(Shapes, TextureCoordinatesAreMetresFromTheTopLeft) {
    const Primitive floor = plane({4, 2});
    for (std::size_t vertex = 0; vertex < 4; ++vertex) {
        EXPECT_EQ(floor.uvs[0][vertex], (Float2{floor.positions[vertex][0] + 2, floor.positions[vertex][2] + 1}));
    }
    const Primitive wall = box({4, 2, 1}, 0);
    for (std::size_t vertex = 0; vertex < 4; ++vertex) {
        EXPECT_EQ(wall.normals[vertex], (Float3{0, 0, 1}));
        EXPECT_EQ(wall.uvs[0][vertex], (Float2{wall.positions[vertex][0] + 2, 1 - wall.positions[vertex][1]}));
    }
}

TEST(Shapes, FoliageStaysInItsEllipsoidAndFollowsItsSeed) {
    const Primitive crown = foliage({2, 4, 6}, 500, 0.01F, 7);
    EXPECT_EQ(crown.indices.size(), 500U * 6);
    for (const Float3& position : crown.positions) {
        ASSERT_LT(length(to_glm(position) / vec3(1, 2, 3)), 1.01);
    }
    EXPECT_EQ(crown.positions, foliage({2, 4, 6}, 500, 0.01F, 7).positions);
    EXPECT_NE(crown.positions, foliage({2, 4, 6}, 500, 0.01F, 8).positions);
}

}  // namespace
}  // namespace dapple::shapes
