// The part of settings_list.h for sky, fog, water and particles.

// clang-format off
// clang-format on
