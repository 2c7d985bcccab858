// The march through the clouds, from below, within or above.
#ifndef DAPPLE_SHADING_WEATHER_CLOUDS_GLSL
#define DAPPLE_SHADING_WEATHER_CLOUDS_GLSL

#include "shading/weather/cloud_shape.glsl"

const float FARTHEST_CLOUD = 1.5e5;
const float OPAQUE_DEPTH = 4.6;
const float KNOT_DEPTH = 0.7;

struct CloudsSeen {
    vec3 light;  // Before the air has dimmed it
    float transmittance;
    // Distances: at which the optical depth leaves 0, reaches KNOT_DEPTH and stops growing; and the light's mean.
    vec4 knots;
};

// The first stretch of a ray that lies in the layer, and any second one with the gap between them.
vec2 span_in_clouds(MediaTable media, vec3 origin, vec3 direction) {
    const vec3 course = course_of(media.air, origin, direction);
    const float base = media.clouds.base - media.air.foot.y;
    const vec2 under_base = span_below(course, base);
    vec2 span = span_below(course, base + media.clouds.thickness);
    if (under_base.y > 0.0) {
        span = under_base.x > 0.0 ? vec2(span.x, under_base.x) : vec2(under_base.y, span.y);
    }
    return vec2(max(span.x, 0.0), min(span.y, FARTHEST_CLOUD));
}

// Two samples nearby find the billows' own shadows, and the table has the rest.
vec2 depths_to_light(CloudTable clouds, vec3 point, float fineness, float u) {
    const float stride = 0.035 * clouds.thickness;
    const vec3 near = point + clouds.light.toward * (stride * (0.25 + 0.5 * u));
    const vec3 far = point + clouds.light.toward * (stride * (1.75 + 1.5 * u));
    const float nearby = cloud_density(clouds, near, cloud_inside(clouds, near), fineness) +
                         3.0 * cloud_density(clouds, far, cloud_inside(clouds, far), 0.0);
    vec3 beyond = point + clouds.light.toward * (4.0 * stride);
    beyond.y = max(beyond.y, 0.0);
    return cloud_depths(clouds, beyond, false) + vec2(1.0, max(clouds.light.toward.y, 0.0)) * (nearby * stride);
}

// Diffuse light is dimmer in the creases between billows; but under a storm, in the lumps that hang lowest.
float openness_at(CloudTable clouds, vec3 point) {
    const float crease = crease_at(clouds, point, COARSE_BILLOWS.x);
    const float hanging =
        smoothstep(0.55, 1.0, clouds.coverage) * (1.0 - smoothstep(0.3, 0.5, point.y / clouds.thickness));
    return mix(1.15 - 0.6 * crease, 0.2 + 1.6 * crease * crease, hanging);
}

// Radiance for each lux on the cloud. Light that has scattered once or a few times keeps its direction and dies away
// fast (Wrenninge et al. 2013), and the rest diffuses.
float scattered_sunlight(vec2 phases, float depth, float openness) {
    return phases.x * exp(-depth) + (phases.y + openness * 0.3 / PI) * exp(-0.3 * depth) +
           openness * 0.46 / PI * diffuse_transmittance(0.8 * depth);
}

// `u` shifts the samples.
CloudsSeen march_clouds(MediaTable media, vec3 origin, vec3 direction, float reach, uint steps, float u) {
    CloudTable clouds = media.clouds;
    vec2 span = has_clouds(clouds) ? span_in_clouds(media, origin, direction) : vec2(0.0);
    span.y = min(span.y, min(reach, distance_to_ground(media.air, origin, direction)));
    if (span.y <= span.x) {
        return CloudsSeen(vec3(0.0), 1.0, vec4(FARTHEST_CLOUD));
    }
    const float cosine = dot(direction, clouds.light.toward);
    const vec2 phases = vec2(0.6 * phase(0.85, cosine) + 0.4 * phase(0.2, cosine), 0.4 * phase(0.55, cosine));
    const float shortest = 1.2 * clouds.thickness / float(steps);

    vec3 shares = vec3(0.0);  // Of the light's irradiance, and of the radiance from above and from below
    vec4 knots = vec4(vec3(span.x), 0.0);
    float depth = 0.0;
    float distance = span.x;
    for (uint taken = 0u; taken < steps && distance < span.y && depth < OPAQUE_DEPTH; ++taken) {
        const float spent = float(taken) / float(steps);
        const float stride = (shortest + distance * (0.7 / float(steps))) * (1.0 + 6.0 * spent * spent);
        const float inside_span = min(stride, span.y - distance);
        const float at = distance + inside_span * u;
        const vec3 point = in_cloud_space(media, origin + direction * at);
        const float inside = cloud_inside(clouds, point);
        const float fineness = 1.0 - smoothstep(0.5, 2.0, at / clouds.period);
        const float added = min(cloud_density(clouds, point, inside, fineness) * inside_span, OPAQUE_DEPTH - depth);
        if (added > 0.0) {
            const vec2 depths = depths_to_light(clouds, point, fineness, u);
            const float weight = exp(-depth) - exp(-depth - added);
            const float lowness = 1.0 - point.y / clouds.thickness;
            const float openness = openness_at(clouds, point);
            shares += weight * vec3(scattered_sunlight(phases, depths.x, openness),
                                    0.85 * openness * diffuse_transmittance(1.5 * depths.y), 0.5 * lowness * lowness);
            knots.x = depth == 0.0 ? distance : knots.x;
            knots.y = depth < KNOT_DEPTH ? distance + inside_span * min((KNOT_DEPTH - depth) / added, 1.0) : knots.y;
            knots.z = distance + inside_span;
            knots.w += weight * at;
            depth += added;
        }
        // Whole strides, so that samples stay evenly shifted.
        distance += stride * max(floor((0.04 - inside) * 0.45 * clouds.thickness / stride), 1.0);
    }
    if (depth == 0.0) {
        return CloudsSeen(vec3(0.0), 1.0, vec4(span.x, span.x, span.x, min(span.x + clouds.thickness, span.y)));
    }
    knots.w /= max(1.0 - exp(-depth), 1e-20);
    knots.w = clamp(knots.w, knots.x, knots.z);

    // The colours of the light change slowly, so they are taken once.
    AirTable air = media.air;
    const vec3 middle = origin + direction * knots.w;
    const float height = height_of(air, middle);
    const vec3 up = up_at(air, middle);
    const vec3 direct = clouds.light.irradiance * direct_share(air, height, dot(up, clouds.light.toward));
    const vec3 above = (air.sun.irradiance * scattered_share(air.skylights, height, dot(up, air.sun.toward)) +
                        air.moon.irradiance * scattered_share(air.skylights, height, dot(up, air.moon.toward))) /
                       PI;
    const float open = max(1.0 - 1.45 * clouds.coverage, 0.0);
    const vec3 below = (air.ground_color * direct * (max(clouds.light.toward.y, 0.0) / PI) + 0.6 * above) * open;

    // What is left where the march stops counts as nothing, or the sun would shine through.
    const float whole = 1.0 / (1.0 - exp(-OPAQUE_DEPTH));
    return CloudsSeen(mat3(direct, above, below) * shares * whole,
                      max(1.0 - (1.0 - exp(-depth)) * whole, 0.0) * float(depth < OPAQUE_DEPTH - 1e-3), knots);
}

#endif
