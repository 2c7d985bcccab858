// A calibrated camera's frame is rendered through a pinhole that sees all that it does, and is then resampled.
// These functions lead from one picture to the other. A place is in pixels from the top left corner.
#ifndef DAPPLE_RENDER_CALIBRATED_LENS_MAP_H
#define DAPPLE_RENDER_CALIBRATED_LENS_MAP_H

#include "gpu/shared.h"

SHARED_BEGIN

struct LensMap {
    uvec2 size;  // Of the calibrated picture
    vec2 focal;
    vec2 principal;
    vec3 numerator;    // k1, k2 and k3
    vec3 denominator;  // k4, k5 and k6
    vec2 tangential;
    vec2 pinhole_principal;
    float pinhole_focal;
    uint resamples;  // Otherwise the two pictures are the same
};

// OpenCV's rational model, on the plane at a depth of 1.
SHARED_FUNCTION vec2 distorted(LensMap lens, vec2 point) {
    const float squared = dot(point, point);
    const vec3 powers = vec3(squared, squared * squared, squared * squared * squared);
    const float radial = (1.0f + dot(lens.numerator, powers)) / (1.0f + dot(lens.denominator, powers));
    const vec2 sideways = vec2(lens.tangential.y, lens.tangential.x);
    return point * (radial + 2.0f * dot(sideways, point)) + sideways * squared;
}

// By Newton's method, since OpenCV's own iteration crawls or diverges in the corners of a wide lens.
SHARED_FUNCTION vec2 undistorted(LensMap lens, vec2 seen) {
    const float nudge = 1.0f / 512.0f;
    vec2 point = seen;
    for (int turn = 0; turn < 10; ++turn) {
        const vec2 here = distorted(lens, point);
        const vec2 along_x = (distorted(lens, point + vec2(nudge, 0.0f)) - here) / nudge;
        const vec2 along_y = (distorted(lens, point + vec2(0.0f, nudge)) - here) / nudge;
        const vec2 error = seen - here;
        point += vec2(error.x * along_y.y - error.y * along_y.x, along_x.x * error.y - along_x.y * error.x) /
                 (along_x.x * along_y.y - along_x.y * along_y.x);
    }
    return point;
}

SHARED_FUNCTION vec2 pinhole_place(LensMap lens, vec2 place) {
    if (lens.resamples == 0u) {
        return place;
    }
    return undistorted(lens, (place - lens.principal) / lens.focal) * lens.pinhole_focal + lens.pinhole_principal;
}

SHARED_FUNCTION vec2 calibrated_place(LensMap lens, vec2 place) {
    if (lens.resamples == 0u) {
        return place;
    }
    return distorted(lens, (place - lens.pinhole_principal) / lens.pinhole_focal) * lens.focal + lens.principal;
}

struct CalibratedResample {
    IN(vec4) pinhole;
    OUT(vec4) picture;
    uvec2 pinhole_size;
    LensMap lens;
};

SHARED_END

#endif
