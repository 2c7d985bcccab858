#include "material_site.glsl"

PARAMETERS(MaterialScatter);

void main() {
    if (thread_index() >= pass.count) {
        return;
    }
    const vec3 wo = pass.site.wo;
    const vec3 given = pass.inputs.at[thread_index()];
    const Bsdf bsdf = for_throughput(bsdf_at(pass.materials, point_at(pass.site), wo), pass.site.throughput);
    BsdfSample drawn = BsdfSample(given, vec3(0.0), 0.0, false, false);
    vec3 albedo = total_albedo(bsdf, wo);
    if (pass.task == SAMPLE_ALL) {
        drawn = sample_bsdf(bsdf, wo, given);
    } else if (pass.task == SAMPLE_DIFFUSE) {
        drawn = sample_diffuse(bsdf, wo, given);
        albedo = diffuse_albedo(bsdf, wo);
    } else if (pass.task == SAMPLE_SPECULAR) {
        drawn = sample_specular(bsdf, wo, given);
        albedo = specular_albedo(bsdf, wo);
    }
    const BsdfValue value = evaluate_bsdf(bsdf, wo, drawn.direction);
    pass.results.at[thread_index()] =
        Scattered(drawn.direction, drawn.weight, drawn.pdf, uint(drawn.sharp), uint(drawn.through_glass),
                  vec3[3](value.diffuse + value.specular, value.diffuse, value.specular),
                  float[3](value.pdf, value.diffuse_pdf, value.specular_pdf), albedo);
}
