#include "gpu/pixel_pass.glsl"
#include "render/shutter/way.glsl"

PARAMETERS(ShutterSpread);

// Whether a streak from anywhere in a tile this many tiles off can touch this one.
bool reaches(vec2 way, ivec2 offset) {
    const vec2 apart = vec2(offset) * pass.tile_extent;
    const vec2 normal = vec2(way.y, -way.x);
    return all(lessThanEqual(abs(apart), pass.tile_extent + 0.5 * abs(way))) &&
           abs(dot(apart, normal)) <= dot(pass.tile_extent, abs(normal));
}

void main() {
    if (!inside(this_pixel(), pass.grid.size)) {
        return;
    }
    uint longest = 0u;
    for (int y = -pass.reach; y <= pass.reach; ++y) {
        for (int x = -pass.reach; x <= pass.reach; ++x) {
            const uint other = pass.tiles.at[tap_index(pass.grid, this_pixel() + ivec2(x, y))];
            if (other > longest && reaches(unpack_way(other), ivec2(x, y))) {
                longest = other;
            }
        }
    }
    pass.crossing.at[pixel_index(this_pixel(), pass.grid.size)] = longest;
}
