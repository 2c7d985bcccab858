#include "gpu/pixel_pass.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/volumetric/passes.h"

PARAMETERS(VolumetricShadeSun);

void main() {
    if (!inside(this_pixel(), pass.surfaces.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.surfaces.size);
    vec3 share = has_surface(pass.surfaces, this_pixel()) ? signal_at(pass.visibility, index) : vec3(0.0);
    if (share != vec3(0.0)) {
        share *= through_media(pass.media, pass.surfaces.points.at[index].xyz, pass.toward, pass.reach);
    }
    pass.shaded.at[index] = pack_light(share);
}
