#pragma once

#include <span>

#include "gpu/frame_graph.h"

namespace dapple {

void update_rows(FrameGraph& graph, const Buffer<uvec4>& target, std::span<const uint> indices,
                 std::span<const uvec4> rows, uint first);

/// Overwrites the entries at `first` plus each index with the values, after the passes added so far. The indices rise.
template <typename T>
void update_entries(FrameGraph& graph, const Buffer<T>& target, std::span<const uint> indices,
                    std::span<const T> values, uint first = 0) {
    static_assert(sizeof(T) % sizeof(uvec4) == 0);
    constexpr std::size_t rows = sizeof(T) / sizeof(uvec4);
    update_rows(graph, {target.range, target.count * rows}, indices,
                {reinterpret_cast<const uvec4*>(values.data()), values.size() * rows}, first);
}

/// Asks for its pipeline.
void prepare_sparse_updates(FrameGraph& graph);

}  // namespace dapple
