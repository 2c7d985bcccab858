#ifndef DAPPLE_RENDER_TEMPORAL_CUBIC_GLSL
#define DAPPLE_RENDER_TEMPORAL_CUBIC_GLSL

// Keys' cubic, for the four pixels around a place.
vec4 cubic_weights(float t) {
    const float a = -0.65;
    const vec2 near = vec2(t, 1.0 - t);
    const vec2 inner = ((a + 2.0) * near - (a + 3.0)) * near * near + 1.0;
    const vec2 outer = a * near * near.yx * near.yx;
    return vec4(outer.x, inner, outer.y);
}

#endif
