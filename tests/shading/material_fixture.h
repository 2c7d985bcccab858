#pragma once

#include <numbers>
#include <optional>

#include "material_passes.h"
#include "shading/material/materials.h"
#include "test_device.h"
#include "test_shaders.h"

namespace dapple {

/// Turned from +X toward +Y by the azimuth. A negative cosine is behind the surface.
inline vec3 direction_at(double cosine, double azimuth = 0) {
    const double sine = std::sqrt(1 - cosine * cosine);
    return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

inline Site site_at(const vec3& wo, uint material = 0) {
    return {.material = material, .wo = wo, .normal = {0, 0, 1}, .color = vec4(1), .throughput = vec3(1)};
}

/// Spread evenly through the unit cube, by the powers of a generalised golden ratio (Roberts 2018).
inline std::vector<vec3> even_points(int count) {
    std::vector<vec3> points(count);
    for (int index = 0; index < count; ++index) {
        points[index] =
            glm::fract(0.5 + dvec3(0.8191725133961645, 0.6710436067037893, 0.5497004779019703) * (index + 1.0));
    }
    return points;
}

inline dvec3 mean_weight(const std::vector<Scattered>& samples) {
    dvec3 sum(0);
    for (const Scattered& sample : samples) {
        sum += sample.weight;
    }
    return sum / static_cast<double>(samples.size());
}

/// Runs the material shaders on the materials that a test gives.
class MaterialFixture : public DeviceTest {
protected:
    void use(const std::vector<Material>& list) {
        scene.materials = list;
        scene.meshes = {Mesh()};
        for (Index index = 0; index < std::ssize(list); ++index) {
            scene.meshes[0].primitives.push_back({.material = index});
        }
        materials.emplace(graph, scene, std::numeric_limits<std::uint64_t>::max());
        graph.set_features(materials->features);
    }

    std::vector<Scattered> scatter(const Site& site, uint task, const std::vector<vec3>& inputs) {
        const Buffer<vec3> given = graph.upload(inputs);
        const Buffer<Scattered> results = graph.transient<Scattered>(inputs.size());
        graph.compute("scatter", shaders::material_scatter, Threads{inputs.size()},
                      MaterialScatter{read(*materials), read(given), write(results), site, task,
                                      static_cast<uint>(inputs.size())});
        return graph.download(results);
    }

    /// The value toward one direction, cosine included.
    vec3 value_at(const Site& site, const vec3& wi) { return scatter(site, EVALUATE_ONLY, {wi})[0].values[SAMPLE_ALL]; }

    Scene scene;
    std::optional<Materials> materials;
};

}  // namespace dapple
