#include "material_site.glsl"

PARAMETERS(MaterialDescribe);

void main() {
    if (thread_index() > 0u) {
        return;
    }
    const vec3 wo = pass.site.wo;
    const SurfacePoint point = point_at(pass.site);
    Bsdf bsdf = pass.reloads != 0u ? load_bsdf(IN(uint)(pass.words), STORED_INDEX, STORED_STRIDE, wo)
                                   : bsdf_at(pass.materials, point, wo);
    if (pass.drops_sharp_lobes != 0u) {
        bsdf = without_sharp_lobes(bsdf);
    }
    store_bsdf(pass.words, STORED_INDEX, STORED_STRIDE, bsdf);
    const SharpBranch reflection = sharp_reflection(bsdf, wo);
    const SharpBranch refraction = sharp_refraction(bsdf, wo);
    const BsdfValue value = evaluate_bsdf(bsdf, wo, pass.wi);
    pass.result.at[0] = Description(
        bsdf.normal, bsdf.face, bsdf.roughness, bsdf.transmission, bsdf.eta, diffuse_albedo(bsdf, wo),
        specular_albedo(bsdf, wo), reflection.direction, reflection.weight, refraction.direction, refraction.weight,
        value.diffuse + value.specular, total_albedo(coarse_bsdf_at(pass.materials, point, wo), wo),
        emission_at(pass.materials, point, wo), unlit_color_at(pass.materials, point),
        coverage_at(pass.materials, point), absorption_of(pass.materials, point.material));
}
