// The density of the photons around each surface. A bucket's order varies from run to run, so they are added up as
// whole numbers.
#include "gpu/pixel_pass.glsl"
#include "render/caustics/grid.glsl"
#include "render/gbuffer/surfaces.glsl"

PARAMETERS(CausticsGather);

const float STEPS_PER_UNIT = 4096.0;
const float MOST_UNITS = 16.0;  // Of one photon
const float LEAST_AGREEMENT = 0.5;

vec3 irradiance_at(Surface surface) {
    const vec3 point = surface.lifted.xyz;
    const vec3 face = surface.bsdf.face;
    const float radius = pass.grid.radius;
    const ivec3 first = photon_cell(pass.grid, point - radius);
    uvec3 sum = uvec3(0u);
    for (int corner = 0; corner < 8; ++corner) {
        uint index =
            pass.grid.buckets.at[photon_bucket(pass.grid, first + (ivec3(corner, corner >> 1, corner >> 2) & 1))];
        while (index != ABSENT) {
            const vec3 offset = (pass.grid.photons.at[index].position - point) / radius;
            const float kernel = 1.0 - dot(offset, offset);  // Epanechnikov's
            if (kernel > 0.0 && dot(unpack_direction(pass.grid.photons.at[index].face), face) > LEAST_AGREEMENT) {
                const LandedPhoton photon = pass.grid.photons.at[index];
                const vec3 toward = -unpack_direction(photon.direction);
                const float tilt = max(dot(toward, surface.bsdf.normal), 0.0) / max(dot(toward, face), 0.05);
                sum += uvec3(min(unpack_light(photon.flux).rgb * (kernel * tilt / pass.unit), MOST_UNITS) *
                                 STEPS_PER_UNIT +
                             0.5);
            }
            index = pass.grid.photons.at[index].next;
        }
    }
    return vec3(sum) * (pass.unit / STEPS_PER_UNIT * 2.0 / (PI * radius * radius));
}

void main() {
    if (inside(this_pixel(), pass.surfaces.size)) {
        const uint index = pixel_index(this_pixel(), pass.surfaces.size);
        const vec3 irradiance = has_surface(pass.surfaces, this_pixel())
                                    ? irradiance_at(surface_at(pass.surfaces, this_pixel()))
                                    : vec3(0.0);
        pass.diffuse.at[index] = pack_light(signal_at(pass.added, index) + irradiance / PI);
    }
}
