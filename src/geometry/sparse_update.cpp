#include "geometry/sparse_update.h"

#include "geometry/scatter.h"
#include "geometry_shaders.h"

namespace dapple {

void update_rows(FrameGraph& graph, const Buffer<uvec4>& target, std::span<const uint> indices,
                 std::span<const uvec4> rows, uint first) {
    if (indices.empty()) {
        return;
    }
    const std::size_t rows_per_entry = rows.size() / indices.size();
    if (indices.back() - indices.front() + 1 == indices.size()) {
        graph.update(target, rows, (first + indices.front()) * rows_per_entry);
        return;
    }
    const ScopeEnd plain = graph.without_features();
    const Buffer<uint> places = graph.transient<uint>(indices.size());
    const Buffer<uvec4> values = graph.transient<uvec4>(rows.size());
    graph.update(places, indices);
    graph.update(values, rows);
    graph.compute("upload", shaders::scatter, Threads{rows.size()},
                  ScatterEntries{read(places), read(values), write(target), first, static_cast<uint>(rows_per_entry),
                                 static_cast<uint>(rows.size())});
}

void prepare_sparse_updates(FrameGraph& graph) {
    const ScopeEnd plain = graph.without_features();
    graph.prepare(shaders::scatter);
}

}  // namespace dapple
