#include <gtest/gtest.h>

#include <algorithm>

#include "dapple/effects.h"
#include "expectations.h"
#include "io/scene_file/scene_file.h"
#include "physics/cut.h"
#include "scene/pose.h"
#include "scene/validate.h"

namespace dapple {
namespace {

Scene scene_of(const std::string& text) {
    return read_scene_file("version = 1\n" + text, "test.toml", {});
}

/// By the divergence theorem, which holds only if the mesh is closed. From a far point, a hole shows all the more.
double volume_of(const Mesh& mesh) {
    double volume = 0;
    for (const Primitive& primitive : mesh.primitives) {
        for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
            const auto corner = [&](std::size_t index) {
                return dvec3(to_glm(primitive.positions[primitive.indices[first + index]])) + dvec3(3, 5, 7);
            };
            volume += glm::determinant(dmat3(corner(0), corner(1), corner(2))) / 6;
        }
    }
    return volume;
}

TEST(Cutting, PiecesAreClosedAndAddUpToTheWhole) {
    for (const std::string shape : {"'box', size = [1, 3, 2]", "'sphere'", "'cylinder', height = 4", "'torus'"}) {
        const Scene scene = scene_of("shapes = [{ type = " + shape + " }]");
        const std::vector<CutPiece> pieces = cut_up(scene, std::array{MeshInPlace{0}}, 16, none, 5);
        ASSERT_EQ(pieces.size(), 16);
        double sum = 0;
        for (const CutPiece& piece : pieces) {
            EXPECT_GT(volume_of(piece.mesh), 0) << shape;
            sum += volume_of(piece.mesh);
        }
        EXPECT_NEAR(sum / volume_of(scene.meshes[0]), 1, 1e-3) << shape;
    }
}

const std::string three_crates = R"(
    shapes = [{ type = "plane", size = [100, 100] },
              { name = "crate", type = "box", position = [0, 20, 0], repeat = { count = 3, step = [10, 0, 0] } }]
    destruction.breakables = [{ object = "crate", pieces = 6 }]
    destruction.blows = [{ time = 1, position = [0, 20, 0] }, { time = 2, position = [10, 20, 0] },
                         { time = 3, position = [20, 20, 0] }]
)";

std::vector<dvec3> shown(const Scene& scene, const std::string& name, double time) {
    const Pose pose = pose_at(scene, time);
    std::vector<dvec3> places;
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].name == name && scene.nodes[node].mesh != none &&
            glm::determinant(pose.world_from_node[node]) != 0) {
            places.emplace_back(pose.world_from_node[node][3]);
        }
    }
    return places;
}

TEST(Wrecks, PiecesFallFreelyAndComeToRestOnTheGround) {
    const Scene scene = scene_of(three_crates);
    validate(scene);
    EXPECT_TRUE(shown(scene, "piece", 0.99).empty());
    EXPECT_EQ(shown(scene, "crate", 0.99).size(), 3);
    EXPECT_EQ(shown(scene, "crate", 1).size(), 2);
    const std::vector<dvec3> at_first = shown(scene, "piece", 1);
    const std::vector<dvec3> falling = shown(scene, "piece", 1.9);
    ASSERT_EQ(falling.size(), 6);
    for (std::size_t piece = 0; piece < falling.size(); ++piece) {
        EXPECT_NEAR(at_first[piece].y - falling[piece].y, 9.81 * 0.81 / 2, 0.15);
    }
    EXPECT_EQ(shown(scene, "piece", 20).size(), 18);
    for (const dvec3& place : shown(scene, "piece", 20)) {
        EXPECT_GT(place.y, 0);
        EXPECT_LT(place.y, 1);
    }
}

TEST(Wrecks, TheOldestVanishesToKeepWithinTheCap) {
    const Scene scene = scene_of(three_crates + "destruction.most_pieces = 13");
    validate(scene);
    EXPECT_EQ(std::ranges::count(scene.nodes, "piece", &Node::name), 12);
    EXPECT_EQ(shown(scene, "piece", 2.5).size(), 12);
    EXPECT_LT(shown(scene, "piece", 2.99).front().x, 5);
    EXPECT_EQ(shown(scene, "piece", 3).size(), 12);
    for (const dvec3& place : shown(scene, "piece", 3)) {
        EXPECT_GT(place.x, 5);
    }
}

TEST(LivingTables, BadInputIsRefusedWithItsCause) {
    for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
             {"weather.clouds.coverage = 2", "coverage"},
             {"weather.fog = { density = 1, visibility = 5 }", "visibility"},
             {"weather.houre = 3", "hour"},
             {"particles = [{ life = 100, step = 0.001 }]", "longer step"},
             {"particles = [{ nodes = [{ type = 'spawn', from_sky = true }] }]", "must collide"},
             {"particles = [{ nodes = [{ type = 'curve', drives = 'lift', values = [1] }] }]", "drives"},
             {"particles = [{ count = 9000000 }, { count = 9000000 }]", "all particles"},
             {"materials.leaf.ruined = 'ash'", "ash"},
             {"ruins = [{ object = 'tower' }]", "tower"},
             {"cameras = [{ name = 'eye' }]\ndestruction.breakables = [{ object = 'eye' }]", "no rigid mesh"},
             {"destruction.breakables = [{ species = 'oak' }]", "landscape"}}) {
        EXPECT_TRUE(refuses(cause, [&] { scene_of(text); })) << text;
    }
}

}  // namespace
}  // namespace dapple
