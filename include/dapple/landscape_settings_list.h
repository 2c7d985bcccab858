// The part of settings_list.h for open worlds.

// clang-format off
// clang-format on
