// The part of settings_list.h for rasterising, shadow maps and the other ways to light a frame.

// clang-format off
// clang-format on
