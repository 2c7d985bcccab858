// The light on what the camera sees directly, for rays that end there. It is already denoised, and finer than probes.
#ifndef DAPPLE_RENDER_SCREEN_SCREEN_LIGHT_H
#define DAPPLE_RENDER_SCREEN_SCREEN_LIGHT_H

#include "render/denoise/passes.h"
#include "shading/lights/light_table.h"

SHARED_BEGIN

struct LitPixel {
    uvec2 light;          // Irradiance / pi, by pack_light()
    uint albedo;          // By pack_reflectance()
    float inverse_depth;  // 0 where it cannot be used: sky, emitters, images, glass, leaves, and surfaces with a short
                          // history
};
BUFFER_OF(LitPixel, 16);

struct ScreenTable {
    IN(LitPixel) pixels;  // Null if rays are not to look
    IN(Guide) guides;
    IN(uint) slopes;
    View view;
    uint unused;
};

struct ScreenCollect {
    GBufferTable surfaces;
    IN(uvec2) sun_visibility;  // These two may be null
    IN(uvec2) direct;
    IN(uvec2) earlier_bounce;
    IN(uint) earlier_trend;
    IN(Ancestor) ancestors;
    OUT(LitPixel) pixels;
    Sun sun;
    View view;
};

SHARED_END

#endif
