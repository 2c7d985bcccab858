// Answers a shadow ray from a map of depths.
#ifndef DAPPLE_RENDER_SHADOWS_SHADOW_MAP_GLSL
#define DAPPLE_RENDER_SHADOWS_SHADOW_MAP_GLSL

#include "render/raster/map.glsl"

// In texels' widths: what covers a curved or simplified surface, and the most that a slope may add to it.
const float LEAST_BIAS = 1.5;
const float MOST_SLOPE_BIAS = 24.0;

// In texels: how far from a receiver its penumbra may look for blockers.
const float WIDEST_SEARCH = 48.0;

// A ray that passes in front of a blocker by less than this share of its way there has met it.
const float BLOCKER_TOLERANCE = 0.1;

// The views of one light: a single one, or a cube.
struct ShadowViews {
    uint first;
    bool is_cube;
};

// A point as a map sees it.
struct MapSite {
    uint number;
    MapView view;
    vec2 place;
    float depth;
};

MapSite site_of(MapTable map, ShadowViews views, vec3 point) {
    MapSite site;
    site.number = views.first + (views.is_cube ? cube_face(point - map.views.at[views.first].origin) : 0u);
    site.view = map.views.at[site.number];
    const vec3 seen = seen_from(site.view, point);
    site.place = clamp(place_in(site.view, seen), vec2(-1.0), vec2(map.size));
    site.depth = seen.z;
    return site;
}

float depth_near(MapTable map, MapSite site, ivec2 texel) {
    return depth_at(map, texel_index(map, site.number, texel));
}

struct HardShadow {
    float share;    // Filtered over four texels
    float blocker;  // The least of their depths
    float bias;     // Occluders nearer than this to the point are not seen
};

// A shadow ray has no normal, so the receiver's slope is read from the map: on each axis from the side that has no
// edge.
HardShadow hard_shadow(MapTable map, MapSite site) {
    const ivec2 corner = ivec2(floor(site.place - 0.5));
    const vec2 blend = site.place - 0.5 - vec2(corner);
    const vec4 depths = vec4(depth_near(map, site, corner), depth_near(map, site, corner + ivec2(1, 0)),
                             depth_near(map, site, corner + ivec2(0, 1)), depth_near(map, site, corner + 1));
    const vec4 gaps = abs(depths - site.depth);
    const vec2 of_rows = min(gaps.xz, gaps.yw);
    const bool lower = of_rows.y < of_rows.x;
    const bool right = lower ? gaps.w < gaps.z : gaps.y < gaps.x;
    const ivec2 own = corner + ivec2(right, lower);
    const float depth = lower ? (right ? depths.w : depths.z) : (right ? depths.y : depths.x);
    const vec2 inward =
        vec2(lower ? depths.w - depths.z : depths.y - depths.x, right ? depths.w - depths.y : depths.z - depths.x);
    const vec2 outward = vec2(depth_near(map, site, own + ivec2(right ? 1 : -1, 0)),
                              depth_near(map, site, own + ivec2(0, lower ? 1 : -1))) -
                         depth;
    const vec2 slopes = min(min(abs(inward), abs(outward)), 1e30);

    const float width = texel_width(site.view, site.depth);
    const float bias = width * LEAST_BIAS + min(slopes.x + slopes.y, width * MOST_SLOPE_BIAS);
    const vec4 lit = step(vec4(site.depth - bias), depths);
    return HardShadow(mix(mix(lit.x, lit.y, blend.x), mix(lit.z, lit.w, blend.x), blend.y),
                      min(min(depths.x, depths.y), min(depths.z, depths.w)), bias);
}

// The map is drawn from the light's middle, and the ray goes to some other point of it. So wherever the map shows a
// blocker along the way, the ray is followed to that blocker's height and looked up there. Penumbrae then widen with
// distance as traced ones do, and are as noisy. `contact` is the distance within which the map sees nothing.
float mapped_share(MapTable map, ShadowViews views, Ray ray, out float contact) {
    const MapSite start = site_of(map, views, ray.origin);
    const HardShadow hard = hard_shadow(map, start);
    const vec3 toward = views.is_cube ? normalize(start.view.origin - ray.origin) : -start.view.axes[2];
    contact = 2.0 * hard.bias / abs(dot(toward, start.view.axes[2]));

    const float climb = max(dot(ray.direction, toward), 0.05);
    const float one_texel_aside =
        texel_width(start.view, start.depth) / max(length(cross(ray.direction, toward)), 1e-9);
    const float end = views.is_cube ? 0.8 * ray.reach : min(start.depth, WIDEST_SEARCH * one_texel_aside);
    const float shortest = max(contact, 0.5 * one_texel_aside);
    if (shortest >= end) {
        return hard.share;
    }
    for (int search = 0; search < 4; ++search) {
        MapSite site = site_of(map, views, ray.origin + ray.direction * (end * float(search * search) / 9.0));
        float blocker = search == 0 ? hard.blocker : depth_near(map, site, ivec2(site.place));
        for (int turn = 0; turn < 2 && blocker < UNLIMITED_REACH; ++turn) {
            const float way = dot(point_in(site.view, site.place, blocker) - ray.origin, toward) / climb;
            if (way < shortest || way > ray.reach) {
                if (search + turn == 0 && hard.share < 1.0) {
                    return hard.share;
                }
                break;
            }
            site = site_of(map, views, ray.origin + ray.direction * way);
            blocker = depth_near(map, site, ivec2(site.place));
            if (blocker < site.depth + BLOCKER_TOLERANCE * min(way, ray.reach - way)) {
                return 0.0;
            }
        }
    }
    return 1.0;
}

#endif
