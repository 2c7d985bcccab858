#include "gpu/pixel_pass.glsl"
#include "render/occlusion/passes.h"
#include "render/reflections/glossy.glsl"

PARAMETERS(RoughReflection);

void main() {
    if (inside(this_pixel(), pass.surfaces.size)) {
        const uint index = pixel_index(this_pixel(), pass.surfaces.size);
        const bool is_rough = has_surface(pass.surfaces, this_pixel()) &&
                              !is_glossy(surface_at(pass.surfaces, this_pixel()).bsdf, pass.glossy_roughness);
        pass.specular.at[index] = is_rough ? pass.diffuse.at[index] : uvec2(0u);
    }
}
