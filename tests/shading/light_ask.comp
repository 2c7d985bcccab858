#include "gpu/list_pass.glsl"
#include "light_passes.h"
#include "shading/lights/lights.glsl"

PARAMETERS(LightAsk);

void main() {
    const uint index = thread_index();
    if (index >= pass.count) {
        return;
    }
    LightTable lights = pass.world.lights;
    const Receiver receiver = Receiver(pass.position, pass.normal);
    const vec3 u = pass.inputs.at[index];
    LightAnswer answer = LightAnswer(vec3(0.0), vec3(0.0), 0.0, 0.0, 0u, 0.0);
    LightSample light = NO_LIGHT;
    if (VARIANT == ASK_TRAIL) {
        const TriangleLight emitter = lights.triangles.at[index];
        answer.probability = trail_probability(lights, receiver, trail_of(lights, emitter.instance, emitter.triangle));
    } else if (VARIANT == ASK_LOCAL) {
        answer.leaf = choose_light(lights, receiver, u.z, answer.probability);
        light = sample_local(pass.world, receiver, u);
        if (HAS(TRIANGLE_LIGHTS) && light.pdf > 0.0) {
            const TriangleLight emitter = lights.triangles.at[answer.leaf & CHILD_INDEX];
            answer.pdf_for_rays = local_pdf(lights, receiver, trail_of(lights, emitter.instance, emitter.triangle),
                                            emitter.corners, pass.position + light.direction * light.reach);
        }
    } else {
        light = sample_distant(lights, 0u, u);
        answer.pdf_for_rays = environment_pdf(lights.environment, environment_uv(lights.environment, light.direction));
    }
    answer.direction = light.direction;
    answer.light = light.light;
    answer.pdf = light.pdf;
    pass.answers.at[index] = answer;
}
