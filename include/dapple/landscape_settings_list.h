// The part of settings_list.h for open worlds.

// clang-format off
DAPPLE_NUMBER(float, landscape_detail, "landscape.detail", 1, 0.001, 1000, "Scales the distances at which a landscape's plants and rocks take their simpler forms")
DAPPLE_NUMBER(float, landscape_range, "landscape.range", 1, 0.05, 4, "Scales the distances up to which they are there at all")
DAPPLE_NUMBER(int, landscape_budget, "landscape.budget", 512, 1, 1024, "MiB of device memory for the sectors around the camera; the farthest go first")
// clang-format on
