#include "io/gltf/primitive.h"

#include <algorithm>
#include <numeric>

#include "io/gltf/draco.h"
#include "io/repair.h"

namespace dapple::gltf {
namespace {

/// In the order of glTF's numbers.
enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode read_mode(const Json& mode) {
    const std::uint64_t number = mode.whole_number(std::to_underlying(Mode::triangles));
    if (number > std::to_underlying(Mode::triangle_fan)) {
        mode.refuse("must be from 0 to 6");
    }
    return static_cast<Mode>(number);
}

std::uint64_t line_count(Mode mode, std::size_t vertices) {
    switch (mode) {
        case Mode::lines:
            return vertices / 2;
        case Mode::line_loop:
            return vertices;
        case Mode::line_strip:
            return vertices - 1;
        default:
            return 0;
    }
}

std::vector<std::uint32_t> triangle_list(std::vector<std::uint32_t> indices, Mode mode, limits::Budget& budget) {
    if (mode == Mode::triangles) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    budget.spend(indices.size() * 3 * sizeof(std::uint32_t));
    std::vector<std::uint32_t> list;
    list.reserve(indices.size() * 3);
    for (std::size_t first = 0; first + 2 < indices.size(); ++first) {
        const std::size_t odd = first % 2;
        const std::array triangle =
            mode == Mode::triangle_fan ? std::array{indices[first + 1], indices[first + 2], indices[0]}
                                       : std::array{indices[first], indices[first + 1 + odd], indices[first + 2 - odd]};
        list.insert(list.end(), triangle.begin(), triangle.end());
    }
    return list;
}

// Many primitives may index one long list of vertices, and a copy of it for each would take quadratic memory.
// Returns the vertices that are used, and renumbers the indices to match.
std::vector<std::uint32_t> keep_used_vertices(std::vector<std::uint32_t>& indices) {
    std::vector<std::uint32_t> used = indices;
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (std::uint32_t& index : indices) {
        index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return used;
}

class PrimitiveReader {
public:
    PrimitiveReader(const Document& document, const Json& json)
        : document_(&document), json_(json), compression_(json.extension("KHR_draco_mesh_compression")) {
        if (compression_) {
            draco_.emplace(document, compression_);
        }
    }

    Primitive read(Mode mode, const UvSets& uv_sets) {
        const Accessor positions = accessor("POSITION");
        vertex_count_ = positions.count();
        Primitive primitive;
        primitive.indices = read_triangles(mode);
        if (primitive.indices.empty()) {
            return primitive;
        }
        if (primitive.indices.size() < vertex_count_) {
            rows_ = keep_used_vertices(primitive.indices);
        }
        primitive.positions = positions.vectors<3>(rows_);
        primitive.normals = attribute<3>("NORMAL");
        primitive.tangents = attribute<4>("TANGENT");
        primitive.colors = attribute<4>("COLOR_0", 3);
        for (std::size_t slot = 0; slot < uv_sets.size(); ++slot) {
            primitive.uvs[slot] = attribute<2>(fmt::format("TEXCOORD_{}", uv_sets[slot]));
        }
        primitive.influences = read_influences();
        for (const Json& target : json_["targets"].items()) {
            MorphTarget& morph = primitive.targets.emplace_back(
                displacements(target["POSITION"]), displacements(target["NORMAL"]), displacements(target["TANGENT"]));
            document_->budget().spend(morph.positions.empty() ? primitive.positions.size() * sizeof(Float3) : 0);
            morph.positions.resize(primitive.positions.size());
        }
        repair_vertices(primitive);
        return primitive;
    }

private:
    [[nodiscard]] Accessor accessor(std::string_view name) const {
        const Json reference = json_["attributes"][name];
        const Json id = compression_["attributes"][name];
        return draco_ && id ? draco_->attribute(*document_, id, reference) : Accessor(*document_, reference);
    }

    void require_vertex_count(const Accessor& values, const Json& reference) const {
        if (values.count() != vertex_count_) {
            reference.refuse(fmt::format("has {} elements for {} positions", values.count(), vertex_count_));
        }
    }

    template <std::size_t Width>
    [[nodiscard]] std::vector<std::array<float, Width>> attribute(std::string_view name,
                                                                  std::size_t least_width = Width) const {
        const Json reference = json_["attributes"][name];
        if (!reference) {
            return {};
        }
        const Accessor values = accessor(name);
        require_vertex_count(values, reference);
        return values.vectors<Width>(rows_, least_width);
    }

    [[nodiscard]] std::vector<Float3> displacements(const Json& reference) const {
        if (!reference) {
            return {};
        }
        const Accessor values(*document_, reference);
        require_vertex_count(values, reference);
        return values.vectors<3>(rows_);
    }

    [[nodiscard]] std::vector<std::uint32_t> read_triangles(Mode mode) const {
        std::vector<std::uint32_t> indices;
        if (draco_) {
            indices = draco_->indices();
        } else if (json_["indices"]) {
            indices = Accessor(*document_, json_["indices"]).indices();
        } else {
            document_->budget().spend(vertex_count_ * sizeof(std::uint32_t));
            indices.resize(vertex_count_);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        if (!indices.empty() && std::ranges::max(indices) >= vertex_count_) {
            json_.refuse(fmt::format("has index {}, past its {} vertices", std::ranges::max(indices), vertex_count_));
        }
        return triangle_list(std::move(indices), draco_ ? Mode::triangles : mode, document_->budget());
    }

    [[nodiscard]] std::vector<std::vector<JointInfluence>> read_influences() const {
        std::vector<std::vector<JointInfluence>> sets;
        while (true) {
            const std::vector<Float4> joints = attribute<4>(fmt::format("JOINTS_{}", sets.size()));
            const std::vector<Float4> weights = attribute<4>(fmt::format("WEIGHTS_{}", sets.size()));
            if (joints.empty() || weights.empty()) {
                return sets;
            }
            std::vector<JointInfluence>& set = sets.emplace_back(joints.size());
            for (std::size_t vertex = 0; vertex < set.size(); ++vertex) {
                set[vertex].weights = weights[vertex];
                std::ranges::transform(joints[vertex], set[vertex].joints.begin(), [](float joint) {
                    constexpr std::uint16_t last = std::numeric_limits<std::uint16_t>::max();
                    return joint >= 0 && joint < last ? static_cast<std::uint16_t>(joint) : last;
                });
            }
        }
    }

    const Document* document_;
    Json json_;
    Json compression_;
    std::optional<DracoMesh> draco_;
    std::size_t vertex_count_ = 0;
    std::vector<std::uint32_t> rows_;  ///< The vertices to read. Empty means all
};

}  // namespace

Geometry read_geometry(const Document& document, const Json& primitive, const UvSets& uv_sets) {
    const Json positions = primitive["attributes"]["POSITION"];
    const Mode mode = read_mode(primitive["mode"]);
    if (!positions) {
        return {};
    }
    // Exporters write empty primitives, although the format forbids them.
    const Json counted = (primitive["indices"] ? primitive["indices"] : positions).item_of(document["accessors"]);
    const std::uint64_t count = counted["count"].whole_number();
    if (count == 0) {
        return {};
    }
    if (mode < Mode::triangles) {
        return {.points = mode == Mode::points ? count : 0, .lines = line_count(mode, count)};
    }
    return {.triangles = PrimitiveReader(document, primitive).read(mode, uv_sets)};
}

}  // namespace dapple::gltf
