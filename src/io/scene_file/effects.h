#pragma once

#include "io/scene_file/weather.h"

namespace dapple::scene_file {

void read_effects(const LivingTables& tables, Builder& builder);

}  // namespace dapple::scene_file
