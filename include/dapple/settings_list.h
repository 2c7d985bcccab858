// Every setting, declared once. Whoever includes this file defines the three macros first:
//   DAPPLE_NUMBER(type, member, key, default, least, most, help)
//   DAPPLE_SWITCH(member, key, default, help)
//   DAPPLE_CHOICE(type, member, key, default, names, help), with the enumerators' names in order, between bars

// clang-format off
DAPPLE_CHOICE(Mode, mode, "mode", realtime, "realtime|reference", "The real-time frame, or the path tracer")
DAPPLE_CHOICE(ViewKind, view, "view", lit, "lit|direct|bounce|reflections|occlusion|albedo|normal|depth|roughness|metallic|emission|throughput|motion|world|instances|cost|probes|chain|history|shading_rate", "What the real-time frame shows: everything, one part of the light, or a debug view")
DAPPLE_NUMBER(float, scale, "scale", 1, 0.25, 1, "Size of the rendered frame per axis, as a share of the output")
DAPPLE_SWITCH(automatic_scale, "resolution.auto", false, "Choose the scale from the output's size: 1 up to 720p, 0.5 at 4K")
DAPPLE_NUMBER(float, target_milliseconds, "resolution.target_ms", 0, 0, 100000, "Lower the scale as far as it takes to render a frame in this time; 0 keeps it fixed")
DAPPLE_NUMBER(float, least_scale, "resolution.least_scale", 0.5, 0.25, 1, "The lowest scale that a target may bring")
DAPPLE_CHOICE(AntiAliasing, anti_aliasing, "aa.method", temporal, "temporal|none|morphological|multisampled|supersampled|checkerboard", "How samples become the output's pixels")
DAPPLE_NUMBER(int, aa_samples, "aa.samples", 4, 2, 16, "For each pixel, when multisampled or supersampled")
DAPPLE_SWITCH(variable_rate, "shading_rate.variable", false, "Tiles that are flat, dark or moving fast get a quarter of the rays")
DAPPLE_NUMBER(float, rate_tolerance, "shading_rate.tolerance", 3.6, 0, 255, "Display steps, of 255, by which the light in such a tile may vary")
DAPPLE_SWITCH(frame_generation, "frame_generation", false, "Also make a picture half way between each two rendered frames")
DAPPLE_CHOICE(Forced, ray_tracing, "ray_tracing.force", as_set, "as-set|off|on", "Off frees the ray-tracing world and draws the whole frame by rasterising; on traces every effect")
DAPPLE_NUMBER(int, seed, "seed", 0, 0, 2147483647, "Chooses the random numbers")
DAPPLE_CHOICE(TracerKind, tracer, "tracer", automatic, "auto|compute|query|pipeline|embree", "What answers rays")
DAPPLE_NUMBER(int, reference_samples, "reference.samples", 256, 1, 16777216, "Paths per pixel in the path tracer")
DAPPLE_NUMBER(int, reference_bounces, "reference.bounces", -1, -1, 1000, "Bounces after which a path ends: 0 for direct light alone, -1 for no limit")
DAPPLE_SWITCH(refracted_caustics, "reference.caustics", false, "Glass stops shadow rays, and light gets through by refraction alone; noisy, and point lights get none")
DAPPLE_NUMBER(int, light_candidates, "lights.candidates", 1, 1, 32, "Light samples that compete for each pixel's shadow ray")
DAPPLE_SWITCH(lights_with_bounce, "lights.with_bounce", false, "Lamps and gloss take the bounce light's resolution, and lamps its denoiser: faster, with softer shadows")
DAPPLE_CHOICE(GiMethod, gi_method, "gi.method", traced, "traced|occlusion|splat|brute-force|final-gather|probes|none", "How bounce light is found")
DAPPLE_NUMBER(int, gi_rays, "gi.rays", 1, 1, 8, "Diffuse rays for each pixel, or for each 2x2 pixels at half resolution")
DAPPLE_CHOICE(Resolution, gi_resolution, "gi.resolution", full, "full|half", "Of the grid that diffuse rays start from")
DAPPLE_NUMBER(float, gi_ray_length, "gi.ray_length", 0, 0, 1000, "Probe spacings after which a diffuse ray ends in the probes; 0 for no limit")
DAPPLE_SWITCH(screen_light, "gi.screen.light", true, "Rays that end on a visible surface take its denoised light")
DAPPLE_NUMBER(int, march_steps, "gi.screen.steps", 0, 0, 64, "Steps that a diffuse ray takes across the screen before it is traced")
DAPPLE_NUMBER(int, probe_resolution, "gi.probes.resolution", 16, 8, 32, "Probes along each side of a cascade")
DAPPLE_NUMBER(int, probe_budget, "gi.probes.budget", 4096, 64, 65536, "The most probes that are updated in a frame; half as many while nothing moves")
DAPPLE_NUMBER(int, probe_rays, "gi.probes.rays", 32, 16, 256, "Rays for each probe that is updated")
DAPPLE_NUMBER(float, world_simplify, "world.simplify", 0, 0, 1000, "Metres that meshes may stray from their shape in bounce light and gloss; 0 keeps them exact")
DAPPLE_SWITCH(world_average_materials, "world.average_materials", false, "Bounce light and gloss see each material as its mean colour")
DAPPLE_NUMBER(float, world_range, "world.range", 0, 0, 1e9, "Metres from the camera beyond which bounce light comes from a captured map; 0 for no limit")
DAPPLE_NUMBER(float, occlusion_radius, "occlusion.radius", 1, 1e-6, 1e6, "Metres within which surfaces occlude")
DAPPLE_NUMBER(float, occlusion_intensity, "occlusion.intensity", 1, 0, 1, "How dark a fully occluded surface gets")
DAPPLE_NUMBER(int, mirror_bounces, "reflections.bounces", 10, 0, 32, "Sharp mirrors, glass and blended surfaces that a line of sight may pass")
DAPPLE_NUMBER(float, glossy_roughness, "reflections.max_roughness", 0.55, 0, 1, "Rougher surfaces reuse their diffuse ray for reflections")
DAPPLE_NUMBER(int, denoiser_levels, "denoiser.levels", 5, 0, 5, "Spatial filter passes; each doubles the reach")
DAPPLE_NUMBER(float, denoiser_strength, "denoiser.strength", 1, 0, 4, "How freely the filter blends unlike pixels; lower keeps detail and grain")
DAPPLE_NUMBER(float, denoiser_history, "denoiser.history", 1, 0, 4, "Scales the number of frames that light is averaged over")
#include "dapple/landscape_settings_list.h"
#include "dapple/method_settings_list.h"
#include "dapple/weather_settings_list.h"
#include "dapple/sound_settings_list.h"
#include "dapple/camera_settings_list.h"
DAPPLE_NUMBER(int, texture_budget, "textures.budget", 4096, 1, 1048576, "MiB of device memory for textures")
DAPPLE_SWITCH(strict, "debug.strict", false, "Full barriers between passes, and transient memory filled with NaN")
// clang-format on
