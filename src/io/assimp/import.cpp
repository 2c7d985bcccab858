#include "io/assimp/import.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/commonMetaData.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <sstream>

#include "base/files.h"
#include "io/assimp/convert.h"
#include "io/names.h"

namespace dapple {
namespace assimp {
namespace {

Bytes without_byte_order_mark(Bytes bytes) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return bytes.subspan(as_text(bytes).starts_with(mark) ? mark.size() : 0);
}

/// Gives Assimp the model under a plain name, and finds the files that it refers to as every other reader does.
class Files final : public Assimp::IOSystem {
public:
    Files(std::string name, Bytes bytes, std::filesystem::path file)
        : name_(std::move(name)), bytes_(bytes), file_(std::move(file)) {}

    bool Exists(const char* name) const override { return name == name_ || find(name); }
    [[nodiscard]] char getOsSeparator() const override { return '/'; }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        Bytes bytes = bytes_;
        if (name != name_) {
            const std::optional<std::filesystem::path> file = find(name);
            if (!file) {
                missing_ = missing_.empty() ? name : missing_;
                return nullptr;
            }
            bytes = companions_.emplace_back(read_file(*file));
        }
        bytes = without_byte_order_mark(bytes);
        return std::make_unique<Assimp::MemoryIOStream>(bytes.data(), bytes.size()).release();
    }

    void Close(Assimp::IOStream* stream) override { const std::unique_ptr<Assimp::IOStream> owner(stream); }

    void warn_if_incomplete() const {
        if (!missing_.empty() && companions_.empty()) {
            warn("{}: there is no file {}, so its materials are plain grey", file_.string(), missing_);
        }
    }

private:
    [[nodiscard]] std::optional<std::filesystem::path> find(std::string_view name) const {
        return find_moved_file(file_, name);
    }

    std::string name_;
    Bytes bytes_;
    std::filesystem::path file_;
    std::vector<std::vector<std::uint8_t>> companions_;
    std::string missing_;
};

template <typename Value>
Value metadata(const aiScene& scene, const char* key, Value value) {
    if (scene.mMetaData != nullptr) {
        scene.mMetaData->Get(key, value);
    }
    return value;
}

Matrix4 world_from_fbx(const aiScene& scene) {
    constexpr double metres_per_centimetre = 0.01;
    constexpr std::array axis_keys{std::pair("CoordAxis", "CoordAxisSign"), std::pair("UpAxis", "UpAxisSign"),
                                   std::pair("FrontAxis", "FrontAxisSign")};
    const double unit = metadata(scene, "UnitScaleFactor", 1.0F) * metres_per_centimetre;
    Matrix4 matrix{};
    matrix.back() = 1;
    std::array<bool, 3> taken{};
    for (int row = 0; row < 3; ++row) {
        const auto [axis_key, sign_key] = axis_keys.at(row);
        const int axis = metadata(scene, axis_key, row);
        if (axis < 0 || axis > 2 || std::exchange(taken.at(axis), true)) {
            fail("its {} is {}, and the three axes must be 0, 1 and 2 in some order", axis_key, axis);
        }
        matrix.at((axis * 4) + row) = metadata(scene, sign_key, 1) < 0 ? -unit : unit;
    }
    return matrix;
}

// Assimp itself applies COLLADA's unit and up axis. OBJ and PLY state neither.
Matrix4 world_from_file(const Source& source) {
    // Nor does STL, but its home is 3D printing: millimetres, with Z up.
    constexpr double millimetre = 0.001;
    constexpr Matrix4 world_from_stl{millimetre, 0, 0, 0, 0, 0, -millimetre, 0, 0, millimetre, 0, 0, 0, 0, 0, 1};
    if (source.extension == ".fbx") {
        return world_from_fbx(*source.scene);
    }
    return source.extension == ".stl" ? world_from_stl : identity_matrix;
}

// Assimp's validation refuses these, and they have no faces that need it.
bool is_point_cloud(const aiScene& scene) {
    return scene.HasMeshes() && std::ranges::none_of(std::span(scene.mMeshes, scene.mNumMeshes), &aiMesh::HasFaces);
}

// Assimp makes room for all that a PLY header claims, and then reads on past the file's end.
void check_ply_counts(std::string_view text) {
    std::istringstream header(std::string(text.substr(0, text.find("end_header"))));
    for (std::string line; std::getline(header, line);) {
        std::string keyword;
        std::string name;
        double count = 0;
        if (std::istringstream(line) >> keyword >> name >> count && keyword == "element" &&
            count > static_cast<double>(text.size())) {
            fail("its header claims {} of the element '{}', and the whole file has {} bytes", count, name, text.size());
        }
    }
}

bool written_by_blender(const aiScene& scene, Bytes bytes) {
    constexpr std::size_t first_comment_length = 80;
    const aiString generator = metadata(scene, AI_METADATA_SOURCE_GENERATOR, aiString());
    return std::string_view(generator.C_Str()).contains("Blender") ||
           as_text(bytes).substr(0, first_comment_length).contains("Blender");
}

}  // namespace
}  // namespace assimp

Scene read_with_assimp(Bytes bytes, const std::filesystem::path& file) {
    assimp::Source source{.file = file, .extension = extension_of(file)};
    const std::string name = file.stem().string() + source.extension;
    auto owned_files = std::make_unique<assimp::Files>(name, bytes, file);
    const assimp::Files& files = *owned_files;

    if (source.extension == ".ply") {
        assimp::check_ply_counts(as_text(bytes));
    }
    Assimp::Importer importer;
    importer.SetIOHandler(owned_files.release());
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    source.scene = importer.ReadFile(name, 0);
    if (source.scene != nullptr && !assimp::is_point_cloud(*source.scene)) {
        source.scene = importer.ApplyPostProcessing(aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                                    aiProcess_JoinIdenticalVertices);
    }
    if (source.scene == nullptr || source.scene->mRootNode == nullptr) {
        fail("it cannot be read: {}", importer.GetErrorString());
    }
    files.warn_if_incomplete();
    source.from_blender = assimp::written_by_blender(*source.scene, bytes);
    if (source.scene->HasLights()) {
        note("{}: its lights are left out, because the format gives them no physical unit", file.string());
    }

    Scene scene;
    assimp::convert_geometry(source, assimp::world_from_file(source), scene);
    assimp::convert_materials(source, scene);
    return scene;
}

}  // namespace dapple
