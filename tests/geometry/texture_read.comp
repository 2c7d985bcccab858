#include "geometry/texture.glsl"
#include "gpu/list_pass.glsl"
#include "texture_read.h"

PARAMETERS(TextureRead);

void main() {
    if (thread_index() < pass.count) {
        const Lookup lookup = pass.lookups.at[thread_index()];
        SurfacePoint point;
        point.uvs = vec2[2](lookup.uv, lookup.uv.yx);
        point.footprints = vec4[2](lookup.footprint, lookup.footprint.yxwz);
        pass.texels.at[thread_index()] = read_texture(pass.textures, lookup.binding, point);
    }
}
