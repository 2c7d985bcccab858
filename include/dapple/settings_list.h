// Every setting, declared once. Whoever includes this file defines the three macros first:
//   DAPPLE_NUMBER(type, member, key, default, least, most, help)
//   DAPPLE_SWITCH(member, key, default, help)
//   DAPPLE_CHOICE(type, member, key, default, names, help), with the enumerators' names in order, between bars

// clang-format off
DAPPLE_CHOICE(Mode, mode, "mode", realtime, "realtime|reference", "The real-time frame, or the path tracer")
DAPPLE_NUMBER(float, scale, "scale", 1, 0.25, 1, "Size of the rendered frame per axis, as a share of the output")
DAPPLE_NUMBER(int, seed, "seed", 0, 0, 2147483647, "Chooses the random numbers")
DAPPLE_CHOICE(TracerKind, tracer, "tracer", automatic, "auto|compute|query|pipeline|embree", "What answers rays")
DAPPLE_NUMBER(int, reference_samples, "reference.samples", 256, 1, 16777216, "Paths per pixel in the path tracer")
DAPPLE_NUMBER(int, light_candidates, "lights.candidates", 1, 1, 32, "Light samples that compete for each pixel's shadow ray")
DAPPLE_NUMBER(int, probe_resolution, "gi.probes.resolution", 16, 8, 32, "Probes along each side of a cascade")
DAPPLE_NUMBER(int, probe_budget, "gi.probes.budget", 2048, 64, 65536, "The most probes that are updated in a frame")
DAPPLE_NUMBER(int, probe_rays, "gi.probes.rays", 32, 16, 256, "Rays for each probe that is updated")
DAPPLE_NUMBER(float, world_simplify, "world.simplify", 0, 0, 1000, "Metres that meshes may stray from their shape in bounce light and gloss; 0 keeps them exact")
DAPPLE_SWITCH(world_average_materials, "world.average_materials", false, "Bounce light and gloss see each material as its mean colour")
DAPPLE_NUMBER(float, world_range, "world.range", 0, 0, 1e9, "Metres from the camera beyond which bounce light comes from a captured map; 0 for no limit")
DAPPLE_NUMBER(int, mirror_bounces, "reflections.bounces", 6, 0, 32, "Sharp mirrors and glass surfaces that a line of sight may pass")
DAPPLE_NUMBER(float, glossy_roughness, "reflections.max_roughness", 0.55, 0, 1, "Rougher surfaces reuse their diffuse ray for reflections")
DAPPLE_NUMBER(int, denoiser_levels, "denoiser.levels", 5, 0, 5, "Spatial filter passes; each doubles the reach")
DAPPLE_NUMBER(float, denoiser_strength, "denoiser.strength", 1, 0, 4, "How freely the filter blends unlike pixels; lower keeps detail and grain")
DAPPLE_NUMBER(float, denoiser_history, "denoiser.history", 1, 0, 4, "Scales the number of frames that light is averaged over")
DAPPLE_CHOICE(ToneCurve, tone_curve, "camera.tone_curve", neutral, "neutral|agx|clip", "Khronos PBR Neutral, AgX, or plain clipping")
DAPPLE_SWITCH(auto_exposure, "camera.auto_exposure", true, "Meter the picture; otherwise radiance 1 is white")
DAPPLE_NUMBER(float, exposure, "camera.exposure", 0, -40, 40, "Stops added to the exposure")
DAPPLE_NUMBER(int, texture_budget, "textures.budget", 4096, 1, 1048576, "MiB of device memory for textures")
DAPPLE_SWITCH(strict, "debug.strict", false, "Full barriers between passes, and transient memory filled with NaN")
// clang-format on
