#pragma once

#include "io/model.h"
#include "io/support.h"

namespace dapple {

/// Builds a GLB in memory. Buffer views and accessors are numbered in the order in which they are added.
class GltfWriter {
public:
    /// `members` is JSON to add to the object, with a comma in front.
    template <typename Value>
    int view(const std::vector<Value>& values, std::string_view members = "") {
        binary_.resize((binary_.size() + 3) / 4 * 4);
        add(views_, fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", binary_.size(),
                                values.size() * sizeof(Value), members));
        append(binary_, values);
        return view_count_++;
    }

    void accessor(std::string_view json) { add(accessors_, json); }

    template <typename Value>
    void accessor(const std::vector<Value>& values, std::string_view type, std::string_view members = "") {
        constexpr int integer_type =
            5120 + (sizeof(Value) == 4 ? 4 : 2 * (sizeof(Value) - 1)) + std::is_unsigned_v<Value>;
        const std::size_t width = type == "MAT4" ? 16 : type == "SCALAR" ? 1 : type.back() - '0';
        accessor(fmt::format(R"({{"bufferView":{},"componentType":{},"type":"{}","count":{}{}}})", view(values),
                             std::is_floating_point_v<Value> ? 5126 : integer_type, type, values.size() / width,
                             members));
    }

    /// The corners of a right triangle with legs along X and Y.
    void triangle() { accessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3"); }

    [[nodiscard]] std::vector<std::uint8_t> glb(std::string_view members) const {
        std::string json = fmt::format(
            R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{}}}],"bufferViews":[{}],"accessors":[{}],{}}})",
            binary_.size(), views_, accessors_, members);
        json.resize((json.size() + 3) / 4 * 4, ' ');
        const auto size = [](std::size_t bytes) { return static_cast<std::uint32_t>(bytes); };
        std::vector<std::uint8_t> bytes;
        append<std::uint32_t>(bytes,
                              {0x46546C67, 2, size(28 + json.size() + binary_.size()), size(json.size()), 0x4E4F534A});
        append<char>(bytes, {json.begin(), json.end()});
        append<std::uint32_t>(bytes, {size(binary_.size()), 0x004E4942});
        append(bytes, binary_);
        return bytes;
    }

    [[nodiscard]] Scene load(std::string_view members, const LoadOptions& options = {}) const {
        return read_model(glb(members), folder / "model.glb", options);
    }

    /// One node with a mesh of these primitives.
    [[nodiscard]] Scene load_mesh(std::string_view primitives, std::string_view members = "",
                                  const LoadOptions& options = {}) const {
        return load(fmt::format(R"("nodes":[{{"mesh":0}}],"meshes":[{{"name":"Hull","primitives":[{}]}}]{})",
                                primitives, members),
                    options);
    }

    std::filesystem::path folder = test_data("");

private:
    static void add(std::string& list, std::string_view item) {
        list += list.empty() ? "" : ",";
        list += item;
    }

    std::vector<std::uint8_t> binary_;
    std::string views_;
    std::string accessors_;
    int view_count_ = 0;
};

inline const Primitive& first_primitive(const Scene& scene) {
    return scene.meshes.at(0).primitives.at(0);
}

}  // namespace dapple
