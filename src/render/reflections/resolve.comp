// Adds glossy rays and the lights' highlights to what rough surfaces got from their diffuse rays.
#include "gpu/pixel_pass.glsl"
#include "render/gather/gather.glsl"
#include "render/reflections/passes.h"

PARAMETERS(ReflectionsResolve);

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const uint index = pixel_index(this_pixel(), pass.size);
    vec3 light = unpack_light(pass.specular.at[index]).rgb;
    if (IS_SET(pass.highlights)) {
        light += unpack_light(pass.highlights.at[index]).rgb;
    }
    float distance = 0.0;
    const uint source = pass.sources.slots.at[index];
    const GlossyRay ray = source == ABSENT ? GlossyRay(uvec2(0u), ABSENT) : pass.aimed.at[source];
    if (ray.slot != ABSENT) {
        const Arrival arrival = arrival_along(pass.gathered, ray.slot);
        light += unpack_light(ray.weight).rgb *
                 (arrival.light + arrival.unlit_albedo * unpack_light(pass.bounce_light.at[index]).rgb);
        distance = pass.hits.at[ray.slot].instance == ABSENT ? UNLIMITED_REACH : pass.hits.at[ray.slot].distance;
    }
    pass.specular.at[index] = pack_light(light);
    pass.distances.at[index] = distance;
}
