#include "gpu/list_pass.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/splat/passes.h"

PARAMETERS(SplatSurvey);

// Of its depth: about the way to the next point of the survey, and a little more.
const float SURVEY_BLUR = 0.2;

void main() {
    const uint index = thread_index();
    const vec2 share = (vec2(index % SPLAT_SURVEY_SIDE, index / SPLAT_SURVEY_SIDE) + 0.5) / float(SPLAT_SURVEY_SIDE);
    const ivec2 pixel = ivec2(share * vec2(pass.size));
    SurveyedPoint point = SurveyedPoint(vec3(0.0), 0.0, vec3(0.0), 0.0);
    if (has_surface(pass.surfaces, pixel)) {
        const Surface surface = surface_at(pass.surfaces, pixel);
        const float blur = SURVEY_BLUR / pass.surfaces.guides.at[pixel_index(pixel, pass.size)].inverse_depth;
        point = SurveyedPoint(surface.lifted.xyz, blur * blur, surface.bsdf.face, 0.0);
    }
    pass.points.at[index] = point;
}
