#include <algorithm>
#include <map>

#include "base/log.h"
#include "base/parallel.h"
#include "io/assimp/convert.h"
#include "io/repair.h"
#include "scene/animation.h"
#include "scene/transform.h"

namespace dapple::assimp {
namespace {

vec3 vector_of(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

Matrix4 matrix_of(const aiMatrix4x4& rows) {
    return to_array(transpose(dmat4(std::bit_cast<mat4>(rows))));
}

float linear_from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

// Empty if the mesh lacks the attribute.
template <typename Value, typename Convert>
auto attribute(const Value* values, std::size_t count, const Convert& convert) {
    std::vector<std::invoke_result_t<Convert, Value>> converted(values == nullptr ? 0 : count);
    std::ranges::transform(std::span(values, converted.size()), converted.begin(), convert);
    return converted;
}

// Assimp's morph targets replace the attribute, where ours add to it.
std::vector<Float3> displacements(const aiVector3D* target, const aiVector3D* base, std::size_t count) {
    std::vector<Float3> values(target == nullptr || base == nullptr ? 0 : count);
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        values[vertex] = to_array(vector_of(target[vertex] - base[vertex]));
    }
    return values;
}

// Joint 0 is the mesh's own node, which a vertex follows if no bone moves it.
std::vector<std::vector<JointInfluence>> influences_of(const aiMesh& mesh) {
    if (mesh.mNumBones >= std::numeric_limits<std::uint16_t>::max()) {
        fail("mesh \"{}\" has {} bones, over the limit of 65534", mesh.mName.C_Str(), mesh.mNumBones);
    }
    std::vector<std::vector<JointInfluence>> sets;
    std::vector<std::size_t> counts(mesh.HasBones() ? mesh.mNumVertices : 0);
    std::uint16_t joint = 0;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        ++joint;
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
            if (weight.mWeight > 0 && weight.mVertexId < counts.size()) {
                const std::size_t place = counts[weight.mVertexId]++;
                if (place / 4 == sets.size()) {
                    sets.emplace_back(mesh.mNumVertices);
                }
                sets[place / 4][weight.mVertexId].joints[place % 4] = joint;
                sets[place / 4][weight.mVertexId].weights[place % 4] = weight.mWeight;
            }
        }
    }
    return sets;
}

Mesh convert_mesh(const aiMesh& mesh) {
    Primitive primitive{.material = static_cast<Index>(mesh.mMaterialIndex)};
    primitive.indices.reserve(std::size_t{mesh.mNumFaces} * 3);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices == 3) {
            std::ranges::copy(std::span(face.mIndices, 3), std::back_inserter(primitive.indices));
        }
    }
    if (primitive.indices.empty()) {
        return {.name = mesh.mName.C_Str()};
    }
    const std::size_t count = mesh.mNumVertices;
    const auto unchanged = [](const aiVector3D& vector) { return to_array(vector_of(vector)); };
    primitive.positions = attribute(mesh.mVertices, count, unchanged);
    primitive.normals = attribute(mesh.mNormals, count, unchanged);
    for (std::size_t set = 0; set < primitive.uvs.size(); ++set) {
        primitive.uvs[set] =
            attribute(mesh.mTextureCoords[set], count, [](const aiVector3D& uv) { return Float2{uv.x, 1 - uv.y}; });
    }
    primitive.colors = attribute(mesh.mColors[0], count, [](const aiColor4D& color) {
        return Float4{linear_from_srgb(color.r), linear_from_srgb(color.g), linear_from_srgb(color.b), color.a};
    });
    primitive.influences = influences_of(mesh);
    for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        MorphTarget& target = primitive.targets.emplace_back();
        if (shape->mNumVertices == count) {
            target.positions = displacements(shape->mVertices, mesh.mVertices, count);
            target.normals = displacements(shape->mNormals, mesh.mNormals, count);
        }
        target.positions.resize(count);
    }
    repair_vertices(primitive);

    Mesh converted{.name = mesh.mName.C_Str()};
    converted.primitives.push_back(std::move(primitive));
    return converted;
}

void count_undrawn(const aiMesh& mesh, Scene& scene) {
    if (mesh.mPrimitiveTypes == aiPrimitiveType_TRIANGLE) {
        return;
    }
    scene.undrawn_points += mesh.HasFaces() ? 0 : mesh.mNumVertices;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        scene.undrawn_points += face.mNumIndices == 1 ? 1 : 0;
        scene.undrawn_lines += face.mNumIndices == 2 ? 1 : 0;
    }
}

class NodeConverter {
public:
    NodeConverter(const Source& source, Scene& scene) : source_(&source), scene_(&scene) {}

    void convert(const Matrix4& world_from_file) {
        const aiScene& file = *source_->scene;
        scene_->nodes.push_back({.name = source_->file.stem().string(), .matrix = world_from_file});
        std::vector<std::pair<const aiNode*, Index>> pending{{file.mRootNode, 0}};
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const auto [node, parent] = pending[next];
            const Index index = add_node(*node, parent);
            for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
                pending.emplace_back(child, index);
            }
        }
        for (Index node = 0; node < std::ssize(scene_->nodes); ++node) {
            add_skin(node);
        }
        for (const aiCamera* camera : std::span(file.mCameras, file.mNumCameras)) {
            add_camera(*camera);
        }
        for (const aiAnimation* animation : std::span(file.mAnimations, file.mNumAnimations)) {
            add_animation(*animation);
        }
    }

private:
    Index add(Node node) {
        scene_->nodes.push_back(std::move(node));
        return static_cast<Index>(scene_->nodes.size() - 1);
    }

    [[nodiscard]] Index named(std::string_view name) const {
        const auto found = by_name_.find(name);
        return found == by_name_.end() ? none : found->second;
    }

    // Each of a node's meshes has bones and morph targets of its own, so each gets a child to hold it.
    Index add_node(const aiNode& node, Index parent) {
        const Index index =
            add({.name = node.mName.C_Str(), .parent = parent, .matrix = matrix_of(node.mTransformation)});
        by_name_.emplace(node.mName.C_Str(), index);
        for (const unsigned int number : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *source_->scene->mMeshes[number];
            count_undrawn(mesh, *scene_);
            Node holder{.parent = index, .mesh = static_cast<Index>(number)};
            for (const aiAnimMesh* shape : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
                holder.morph_weights.push_back(shape->mWeight);
            }
            add(std::move(holder));
        }
        return index;
    }

    void add_skin(Index holder) {
        Node& node = scene_->nodes[holder];
        if (node.mesh == none || !source_->scene->mMeshes[node.mesh]->HasBones()) {
            return;
        }
        const aiMesh& mesh = *source_->scene->mMeshes[node.mesh];
        Skin skin{.joints = {holder}, .joint_from_mesh = {identity_matrix}};
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            const Index joint = named(bone->mName.C_Str());
            skin.joints.push_back(joint == none ? holder : joint);
            skin.joint_from_mesh.push_back(joint == none ? identity_matrix : matrix_of(bone->mOffsetMatrix));
        }
        node.skin = static_cast<Index>(scene_->skins.size());
        scene_->skins.push_back(std::move(skin));
    }

    void add_camera(const aiCamera& camera) {
        constexpr double usual_aspect = 16.0 / 9;
        const Index parent = named(camera.mName.C_Str());
        // Assimp documents half the angle, and gives the whole for COLLADA.
        const double half_angle = camera.mHorizontalFOV / (source_->extension == ".dae" ? 2 : 1);
        if (parent == none || !(half_angle > 0 && half_angle < std::numbers::pi / 2)) {
            return;
        }
        const dmat4 frame(dvec4(0), dvec4(vector_of(camera.mUp), 0), dvec4(-vector_of(camera.mLookAt), 0),
                          dvec4(vector_of(camera.mPosition), 1));
        add({.name = camera.mName.C_Str(),
             .parent = parent,
             .matrix = to_array(rigid_part(frame)),
             .camera = static_cast<Index>(scene_->cameras.size())});
        const double aspect = camera.mAspect > 0 ? camera.mAspect : usual_aspect;
        scene_->cameras.push_back(
            {.name = camera.mName.C_Str(), .vertical_fov = 2 * std::atan(std::tan(half_angle) / aspect)});
    }

    void add_animation(const aiAnimation& clip) {
        constexpr double assumed_ticks_per_second = 25;
        const double tick = 1 / (clip.mTicksPerSecond > 0 ? clip.mTicksPerSecond : assumed_ticks_per_second);
        Animation& animation = scene_->animations.emplace_back(clip.mName.C_Str());
        for (const aiNodeAnim* track : std::span(clip.mChannels, clip.mNumChannels)) {
            const Index node = named(track->mNodeName.C_Str());
            if (node == none) {
                continue;
            }
            decompose(scene_->nodes[node]);
            for (const AnimationChannel& channel :
                 {keyed(node, AnimatedProperty::translation, std::span(track->mPositionKeys, track->mNumPositionKeys)),
                  keyed(node, AnimatedProperty::rotation, std::span(track->mRotationKeys, track->mNumRotationKeys)),
                  keyed(node, AnimatedProperty::scale, std::span(track->mScalingKeys, track->mNumScalingKeys))}) {
                animation.channels.push_back(channel);
            }
        }
        for (const aiMeshMorphAnim* track : std::span(clip.mMorphMeshChannels, clip.mNumMorphMeshChannels)) {
            add_morph_channels(*track, animation);
        }
        std::erase_if(animation.channels, [](const AnimationChannel& channel) { return channel.times.empty(); });
        for (AnimationChannel& channel : animation.channels) {
            std::ranges::for_each(channel.times, [tick](double& time) { time *= tick; });
        }
    }

    template <typename Key>
    static AnimationChannel keyed(Index node, AnimatedProperty property, std::span<Key> keys) {
        AnimationChannel channel{.node = node, .property = property};
        for (const Key& key : keys) {
            channel.times.push_back(key.mTime);
            channel.values.insert(channel.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
            if constexpr (std::is_same_v<Key, aiQuatKey>) {
                channel.values.push_back(key.mValue.w);
            }
        }
        return channel;
    }

    // The track is named for its node, in FBX with *N after it. The holders of a node's meshes directly follow it.
    void add_morph_channels(const aiMeshMorphAnim& track, Animation& animation) const {
        const std::string_view name = track.mName.C_Str();
        const Index node = named(name.substr(0, name.rfind('*')));
        for (Index holder = node + 1;
             node != none && holder < std::ssize(scene_->nodes) && scene_->nodes[holder].mesh != none; ++holder) {
            if (!scene_->nodes[holder].morph_weights.empty()) {
                animation.channels.push_back(morph_channel(std::span(track.mKeys, track.mNumKeys), holder));
            }
        }
    }

    // A key lists only the targets that are keyed at its time; the others are between keys of their own.
    [[nodiscard]] AnimationChannel morph_channel(std::span<const aiMeshMorphKey> keys, Index holder) const {
        const std::vector<float>& resting = scene_->nodes[holder].morph_weights;
        std::vector<AnimationChannel> curves(resting.size());
        for (const aiMeshMorphKey& key : keys) {
            for (std::size_t entry = 0; entry < key.mNumValuesAndWeights; ++entry) {
                if (key.mValues[entry] < curves.size()) {
                    curves[key.mValues[entry]].times.push_back(key.mTime);
                    curves[key.mValues[entry]].values.push_back(key.mWeights[entry]);
                }
            }
        }
        AnimationChannel channel{.node = holder, .property = AnimatedProperty::morph_weights};
        for (const aiMeshMorphKey& key : keys) {
            channel.times.push_back(key.mTime);
            for (std::size_t target = 0; target < curves.size(); ++target) {
                double& weight = channel.values.emplace_back(resting[target]);
                if (!curves[target].times.empty()) {
                    sample(curves[target], key.mTime, {&weight, 1});
                }
            }
        }
        return channel;
    }

    const Source* source_;
    Scene* scene_;
    std::map<std::string_view, Index> by_name_;
};

}  // namespace

void convert_geometry(const Source& source, const Matrix4& world_from_file, Scene& scene) {
    scene.meshes.resize(source.scene->mNumMeshes);
    run_jobs(scene.meshes.size(),
             [&](std::size_t mesh) { scene.meshes[mesh] = convert_mesh(*source.scene->mMeshes[mesh]); });
    NodeConverter(source, scene).convert(world_from_file);
}

}  // namespace dapple::assimp
