#include <algorithm>

#include "scenes.h"

namespace dapple {
namespace {

constexpr float step = 1.0F / 1023;  // Of a packed transmittance

Ray down_z(float x, float y, float from, float reach = UNLIMITED_REACH, uint flags = MASK_ALL) {
    return {{x, y, from}, reach, {0, 0, -1}, flags};
}

TEST_P(TracerTest, NothingIsMetInAnEmptySceneOrOneOfZeroArea) {
    for (const bool has_mesh : {false, true}) {
        scene = {.materials = {{}}};
        if (has_mesh) {
            add_mesh(scene, {square(0)}).scale = {0, 1, 1};
        }
        build_world();
        move_to(1);
        const std::vector rays{down_z(0, 0, 1)};
        EXPECT_EQ(closest(rays)[0].instance, ABSENT);
        EXPECT_EQ(occluded(rays)[0], 0U);
        EXPECT_EQ(transmittance(rays)[0], vec3(1));
    }
}

TEST_P(TracerTest, ACountedQueueIsAnsweredUpToItsCountAndBrokenRaysMeetNothing) {
    scene = {.materials = {{}}};
    add_mesh(scene, {square(0)});
    build_world();
    std::vector rays(100, down_z(0.5F, 0, 2));
    rays[1].origin.x = std::numeric_limits<float>::quiet_NaN();
    rays[2].direction = vec3(0);
    rays[3].reach = 0;
    rays[4].reach = infinity;
    for (const bool together : {false, true}) {
        const RayQueue queue{graph.upload(rays), graph.upload(std::vector{70U}), together};
        const std::vector<uint> answers = graph.download(tracer->occluded(graph, "counted", queue));
        for (std::size_t index = 0; index < rays.size(); ++index) {
            constexpr uint untouched = ~0U;  // What a strict graph fills new memory with
            EXPECT_EQ(answers[index], index >= 70 ? untouched : (index >= 1 && index <= 3 ? 0 : 1)) << index;
        }
    }
}

TEST_P(TracerTest, ACopyFlattenedOntoAPlaneIsStillMet) {
    scene = {.materials = {{}}};
    add_mesh(scene, {cube(0)}).scale = {1, 1, 0};
    scene.nodes.push_back({.translation = {5, 0, 0}, .mesh = 0});
    build_world();
    const std::vector<Hit> hits = closest({down_z(0.3F, 0.1F, 3), down_z(5.3F, 0.1F, 3)});
    EXPECT_FLOAT_EQ(hits[0].distance, 3);
    EXPECT_FLOAT_EQ(hits[1].distance, 2);
}

TEST_P(TracerTest, WhatLiesBeyondAFloatsRangeIsLeftOut) {
    scene = {.materials = {{}}};
    add_mesh(scene, {square(0)});
    add_mesh(scene, {cube(0)}).scale = {1e39, 1, 1};
    add_mesh(scene, {cube(0)}, {0, 0, 5});
    scene.nodes.push_back({.translation = {1e39, 0, 0}, .mesh = 2});
    build_world();
    EXPECT_FLOAT_EQ(closest({down_z(0.3F, 0.1F, 3)})[0].distance, 3);
}

TEST_P(TracerTest, GlassDimsLightByFresnelTintAndBeerWhereverTheRayStartsAndEnds) {
    const Material solid{.base_color = {0.81F, 1, 1, 1},
                         .metallic = 0,
                         .transmission = 1,
                         .solid = true,
                         .attenuation_color = {1, 0.5F, 1},
                         .attenuation_distance = 1};
    Material sheet = solid;
    sheet.solid = false;
    scene = {.materials = {solid, sheet, {.base_color = {1, 1, 1, 0.25F}, .alpha_mode = AlphaMode::blend}}};
    add_mesh(scene, {cube(0)});
    add_mesh(scene, {cube(0)}, {5, 0, 0});
    add_mesh(scene, {cube(0)}, {5, 0, -2});
    add_mesh(scene, {square(1)}, {10, 0, 0});
    add_mesh(scene, {square(2)}, {15, 0, 0});
    build_world();

    const vec3 face = 0.96F * vec3(0.9F, 1, 1);  // An index of 1.5 reflects 4% at normal incidence
    const auto metres = [](float length) { return vec3(1, std::pow(0.5F, length), 1); };
    // All go through the diagonal that a face's two triangles share.
    const std::vector<std::pair<Ray, vec3>> cases{{down_z(0, 0, 3), face * face * metres(2)},
                                                  {down_z(0, 0, 0.5F), face * metres(1.5F)},
                                                  {down_z(0, 0, 3, 2.5F), face * metres(0.5F)},
                                                  {down_z(0, 0, 0.5F, 1), metres(1)},
                                                  {down_z(5, 0, 3), face * face * face * face * metres(4)},
                                                  {down_z(10, 0, 3), 0.96F * vec3(0.81F, 1, 1)},
                                                  {down_z(15, 0, 3), vec3(0.75F)}};
    for (const auto& [ray, expected] : cases) {
        EXPECT_LT(length(transmittance({ray})[0] - expected), step)
            << ray.origin.x << ' ' << ray.origin.z << ' ' << ray.reach;
    }

    std::vector<Ray> seeded(4000);
    for (uint seed = 0; seed < seeded.size(); ++seed) {
        seeded[seed] = down_z(15.5F, 0, 3, 5, MASK_ALL | (seed << RAY_SEED_SHIFT));
    }
    EXPECT_NEAR(static_cast<double>(std::ranges::count(occluded(seeded), 1U)), 1000, 100);
}

TEST_P(TracerTest, ABlockCompressedTextureCutsOut) {
    // BC3: alpha runs from 255 (code 0) to 0 (code 1), with three bits for each texel. The first two rows are clear.
    const std::vector<std::uint8_t> block{255, 0, 0x49, 0x92, 0x24, 0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 0};
    scene = {.materials = {{.alpha_mode = AlphaMode::mask}},
             .images = {{.size = {4, 4}, .format = TexelFormat::bc3, .levels = {block}}}};
    scene.materials[0].texture(TextureSlot::base_color).image = 0;
    add_mesh(scene, {square(0)});
    build_world();
    EXPECT_EQ(occluded({down_z(0.1F, -0.5F, 1), down_z(0.1F, 0.5F, 1)}), (std::vector{0U, 1U}));
}

TEST_P(TracerTest, TrianglesNestedOverManyScalesAndPiledInOnePlaceAreAllFound) {
    constexpr int scales = 60;
    scene = {.materials = {{}}};
    Primitive nested;
    std::vector<Ray> rays;
    for (int index = 0; index < scales + 2000; ++index) {
        // Each is half the size of the one before, and beside its corner.
        const float size = std::ldexp(1.0F, index < scales ? 30 - index : 31);
        const auto first = static_cast<uint>(nested.positions.size());
        nested.positions.append_range(std::array<Float3, 3>{{{size, 0, 0}, {2 * size, 0, 0}, {size, size, 0}}});
        nested.indices.append_range(std::array{first, first + 1, first + 2});
        rays.push_back(down_z(1.25F * size, 0.25F * size, size));
    }
    add_mesh(scene, {nested});
    build_world();
    rays.resize(scales + 1);
    const std::vector<Hit> hits = closest(rays);
    for (uint index = 0; index <= scales; ++index) {
        ASSERT_EQ(hits[index].instance, 0U) << index;
        EXPECT_EQ(std::min<uint>(hits[index].triangle, scales), index);
    }
}

}  // namespace
}  // namespace dapple
