// The part of settings_list.h for sound.

// clang-format off
DAPPLE_SWITCH(sound_plays, "sound.play", true, "Whether the scene's sound goes with its pictures")
DAPPLE_CHOICE(SoundLayout, sound_layout, "sound.layout", stereo, "stereo|binaural|ambisonic", "For loudspeakers, for headphones, or first-order ambisonics in four channels")
DAPPLE_NUMBER(float, sound_volume, "sound.volume", 0, -100, 60, "Decibels added to all that is heard")
DAPPLE_NUMBER(int, sound_paths, "sound.paths", 4096, 256, 65536, "Paths that leave the listener in each update")
DAPPLE_NUMBER(int, sound_bounces, "sound.bounces", 4, 2, 64, "Of each path; later bounces are extrapolated")
DAPPLE_NUMBER(int, sound_connections, "sound.connections", 4, 1, 256, "Sources that each path is joined to at every bounce")
DAPPLE_NUMBER(float, sound_interval, "sound.interval", 0.1, 0.01, 1, "Seconds from one tracing of sound to the next")
DAPPLE_NUMBER(int, sound_voices, "sound.voices", 32, 1, 256, "Sources that are heard at once; the loudest are chosen")
DAPPLE_NUMBER(int, sound_reflections, "sound.reflections", 12, 0, 24, "Early reflections of each source that have a delay and direction of their own")
DAPPLE_SWITCH(sound_reverberation, "sound.reverberation", true, "The sound that is scattered, or reflected many times")
DAPPLE_SWITCH(sound_diffraction, "sound.diffraction", true, "A hidden source is heard along the shortest way around what hides it")
DAPPLE_SWITCH(sound_doppler, "sound.doppler", true, "Motion shifts the pitch")
// clang-format on
