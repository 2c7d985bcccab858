#include "geometry/deformer.h"

#include <glm/gtc/matrix_transform.hpp>

#include "geometry_shaders.h"

namespace dapple {
namespace {

vec3 entry_or_zero(const std::vector<Float3>& values, std::size_t index) {
    return values.empty() ? vec3(0) : to_glm(values[index]);
}

}  // namespace

dmat4 skin_anchor(const Skin& skin, const Pose& pose) {
    // The anchor mirrors where the skeleton does, so that fronts stay fronts.
    const dmat4& world_from_joint = pose.world_from_node[skin.joints.front()];
    const dmat4 world_from_mesh = world_from_joint * to_glm(skin.joint_from_mesh.front());
    dmat4 anchor(1);
    anchor[0][0] = glm::determinant(dmat3(world_from_mesh)) < 0 ? -1 : 1;
    anchor[3] = world_from_joint[3];
    return anchor;
}

Deformer::Rig Deformer::upload_rig(FrameGraph& graph, const Primitive& primitive) {
    std::vector<Influence> influences;
    for (const std::vector<JointInfluence>& set : primitive.influences) {
        for (const JointInfluence& influence : set) {
            influences.push_back({std::bit_cast<uvec2>(influence.joints), to_glm(influence.weights)});
        }
    }
    std::vector<Displacement> displacements;
    for (const MorphTarget& target : primitive.targets) {
        for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
            displacements.push_back({entry_or_zero(target.positions, vertex), entry_or_zero(target.normals, vertex),
                                     entry_or_zero(target.tangents, vertex)});
        }
    }
    return {graph.upload(influences), graph.upload(displacements)};
}

void Deformer::apply(FrameGraph& graph, const Scene& scene, const Pose& pose, Index node, const Job& job) {
    const Primitive& primitive = *job.primitive;
    if (!rigs.contains(&primitive)) {
        rigs.emplace(&primitive, upload_rig(graph, primitive));
    }
    const Rig& rig = rigs.at(&primitive);

    std::vector<mat4x3> joints;
    if (is_skinned(scene.nodes[node], primitive)) {
        const Skin& skin = scene.skins[scene.nodes[node].skin];
        const dmat4 anchor_from_world = glm::inverse(skin_anchor(skin, pose));
        for (const dmat4& world_from_mesh : joint_matrices(skin, pose)) {
            joints.emplace_back(glm::translate(anchor_from_world * world_from_mesh, job.center));
        }
    }
    std::vector<float> weights = pose.morph_weights[node];
    weights.resize(primitive.targets.size());

    graph.compute("deform", shaders::deform, Threads{primitive.positions.size()},
                  Deform{.positions = write(job.positions),
                         .directions = write(job.directions),
                         .influences = read(rig.influences),
                         .displacements = read(rig.displacements),
                         .joints = read(graph.upload(joints)),
                         .morph_weights = read(graph.upload(weights)),
                         .rest = job.rest,
                         .posed = job.posed,
                         .vertex_count = static_cast<uint>(primitive.positions.size()),
                         .influence_sets = joints.empty() ? 0 : static_cast<uint>(primitive.influences.size()),
                         .target_count = static_cast<uint>(weights.size())});
}

}  // namespace dapple
