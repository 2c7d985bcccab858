#include "gpu/list_pass.glsl"
#include "material_passes.h"
#include "shading/material/material.glsl"

SurfacePoint point_at(Site site) {
    const vec4 footprint = vec4(site.footprint, 0.0, 0.0, site.footprint);
    return SurfacePoint(vec3(0.0), vec3(0.0, 0.0, 1.0), site.normal, vec4(1.0, 0.0, 0.0, 1.0),
                        vec2[2](site.uv, site.uv), vec4[2](footprint, footprint), site.color, site.material);
}
