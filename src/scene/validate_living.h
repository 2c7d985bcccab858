#pragma once

#include "dapple/effects.h"
#include "dapple/scene.h"
#include "dapple/weather.h"

// Each throws unless all numbers and indices are ones that the renderer can use.
namespace dapple {

void validate(const Weather& weather);
void validate(const ParticleEffect& effect, const Scene& scene);
void validate(const Blow& blow);
void validate(const Effects& effects, const Scene& scene);

/// A material's waves and its ruined look.
void validate_living(const Material& material, const Scene& scene);

/// All of the above in a scene.
void validate_living(const Scene& scene);

}  // namespace dapple
