#pragma once

#include "io/scene_file/builder.h"

// The tables of docs/weather.md and docs/effects.md.
namespace dapple::scene_file {

/// Those at the top of a file.
struct LivingTables {
    explicit LivingTables(Table& root);

    /// Call it once the scene has its nodes.
    void read_into(Builder& builder) const;

    const Value* weather;
    const Value* particles;
    const Value* ruins;
    const Value* destruction;
};

/// The material keys `water` and `ruined`.
void read_living_keys(Table& table, Material& material, const Builder& builder);

}  // namespace dapple::scene_file
