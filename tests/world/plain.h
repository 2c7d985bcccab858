#pragma once

#include <gtest/gtest.h>

#include "base/math.h"
#include "dapple/landscape_generators.h"
#include "expectations.h"

namespace dapple {

/// Land without bumps that rises along x by `slope`, and two species, 0 and 1, of one upright triangle each.
class Plain : public testing::Test {
protected:
    static constexpr double size = 256;
    static constexpr double hectares = size * size / 1e4;

    Plain() {
        scene.materials.emplace_back();
        scene.meshes.push_back(
            {"stick", {{.positions = {{-0.1F, 0, 0}, {0.1F, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 2}}}});
        landscape.species = {{"first", {0}}, {"second", {0}}};
        tilt(0);
    }

    void tilt(float slope) {
        HeightField field{.size = size, .side = 33};
        for (uint index = 0; index < field.side * field.side; ++index) {
            field.heights.push_back(slope * (static_cast<float>(index % field.side) - 16) * 8);
        }
        landscape.terrain = Terrain{.field = std::make_shared<HeightField>(field), .roughness = 0, .layers = {{0}}};
    }

    LandscapeSurvey survey(double time = 0) {
        scene.landscape = std::make_shared<Landscape>(landscape);
        return LandscapeSurvey(scene, time);
    }

    /// On the map.
    std::vector<dvec2> places_of(Index species) {
        std::vector<dvec2> places;
        for (const PlacedThing& thing : survey().things_near({0, 0}, size)) {
            if (thing.species == species) {
                places.emplace_back(thing.world_from_mesh[12], thing.world_from_mesh[14]);
            }
        }
        return places;
    }

    Scene scene;
    Landscape landscape;
};

}  // namespace dapple
