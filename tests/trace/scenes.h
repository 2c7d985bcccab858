#pragma once

#include <memory>
#include <random>

#include "dapple/error.h"
#include "dapple/scene.h"
#include "test_device.h"
#include "trace/tracer.h"

namespace dapple {

class Random {
public:
    explicit Random(uint seed) : engine(seed) {}

    float between(float least, float most) {
        return least + ((most - least) * static_cast<float>(engine() >> 8U) / 0x1p24F);
    }
    uint below(std::size_t count) { return static_cast<uint>(engine() % count); }
    vec3 point(float size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
    vec3 direction() { return normalize(point(1)); }

private:
    std::mt19937 engine;
};

/// From -1 to 1 in x and y, facing +Z, with uvs from 0 to 1.
Primitive square(Index material);

/// From -1 to 1 on every axis, closed and facing out.
Primitive cube(Index material);

/// Adds a mesh, and a node that holds it.
Node& add_mesh(Scene& scene, std::vector<Primitive> primitives, const Double3& translation = {});

/// Everything that a world can hold, within a few metres of the origin, moving for one second.
Scene random_scene(uint seed);

/// Runs a test with each tracer that the device has.
class TracerTest : public DeviceTest, public testing::WithParamInterface<TracerKind> {
protected:
    void SetUp() override;

    /// Of `scene`.
    void build_world();
    void move_to(double time);

    std::vector<Hit> closest(const std::vector<Ray>& rays);
    std::vector<uint> occluded(const std::vector<Ray>& rays);
    std::vector<vec3> transmittance(const std::vector<Ray>& rays);

    Scene scene;
    std::unique_ptr<Geometry> geometry;
    std::unique_ptr<Tracer> tracer;
    bool coherent = false;
};

}  // namespace dapple
