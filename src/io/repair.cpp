#include "io/repair.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace dapple {
namespace {

// Returns false, leaving zero, if the vector has no direction.
bool normalize(std::span<float, 3> vector) {
    double squared = 0;
    for (const double part : vector) {
        squared += part * part;
    }
    const bool usable = std::isnormal(squared);
    const double scale = usable ? 1 / std::sqrt(squared) : 0;
    for (float& part : vector) {
        part = usable ? static_cast<float>(part * scale) : 0;
    }
    return usable;
}

float finite_or_zero(float number) {
    return std::isfinite(number) ? number : 0;
}

void normalize_weights(std::vector<std::vector<JointInfluence>>& sets, std::size_t vertex) {
    double sum = 0;
    for (std::vector<JointInfluence>& set : sets) {
        for (float& weight : set[vertex].weights) {
            weight = std::max(finite_or_zero(weight), 0.0F);
            sum += weight;
        }
    }
    if (sum == 0) {
        sets.front()[vertex].weights[0] = 1;
        sum = 1;
    }
    for (std::vector<JointInfluence>& set : sets) {
        auto& [joints, weights] = set[vertex];
        for (std::size_t i = 0; i < weights.size(); ++i) {
            weights[i] = static_cast<float>(weights[i] / sum);
            // Some exporters fill unused places with 255 or 65535.
            joints[i] = weights[i] > 0 ? joints[i] : 0;
        }
    }
}

}  // namespace

void repair_vertices(Primitive& primitive) {
    bool any_normal = false;
    for (Float3& normal : primitive.normals) {
        any_normal |= normalize(normal);
    }
    bool every_tangent = true;
    for (Float4& tangent : primitive.tangents) {
        every_tangent &= normalize(std::span(tangent).first<3>());
        tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
    // Tangents belong to the normals that they were made for. Without either, they are generated where needed.
    const bool keep_tangents = any_normal && every_tangent && !primitive.tangents.empty();
    const auto drop_unless = [](bool keep, auto& values) { values.resize(keep ? values.size() : 0); };
    drop_unless(any_normal, primitive.normals);
    drop_unless(keep_tangents, primitive.tangents);
    for (MorphTarget& target : primitive.targets) {
        drop_unless(any_normal, target.normals);
        drop_unless(keep_tangents, target.tangents);
    }

    for (std::vector<Float2>& set : primitive.uvs) {
        for (Float2& uv : set) {
            uv = {finite_or_zero(uv[0]), finite_or_zero(uv[1])};
        }
    }
    for (Float4& color : primitive.colors) {
        for (float& channel : color) {
            channel = std::clamp(finite_or_zero(channel), 0.0F, 1.0F);
        }
    }
    for (std::size_t vertex = 0; !primitive.influences.empty() && vertex < primitive.positions.size(); ++vertex) {
        normalize_weights(primitive.influences, vertex);
    }
}

}  // namespace dapple
