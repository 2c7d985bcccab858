// The part of settings_list.h for sound.

// clang-format off
// clang-format on
