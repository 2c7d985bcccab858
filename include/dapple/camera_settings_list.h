// The part of settings_list.h that acts on the finished picture, and so leaves the lighting's history valid.

// clang-format off
DAPPLE_CHOICE(ToneCurve, tone_curve, "camera.tone_curve", neutral, "neutral|agx|clip", "Khronos PBR Neutral, AgX, or plain clipping")
DAPPLE_SWITCH(auto_exposure, "camera.auto_exposure", true, "Meter the picture; otherwise radiance 1 is white")
DAPPLE_NUMBER(float, exposure, "camera.exposure", 0, -40, 40, "Stops added to the exposure")
// clang-format on
