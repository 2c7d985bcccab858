// Diffuse rays are cosine-distributed whatever the surface's colour, so that neighbours can share their light.

// The share that leave through the back of a translucent surface.
float backward_share(Surface surface) {
    return translucent_chance(surface.bsdf) > 0.0 ? 0.5 : 0.0;
}

float bounce_pdf(Surface surface, vec3 direction) {
    const float cosine = dot(surface.bsdf.normal, direction);
    return abs(cosine) / PI * (cosine < 0.0 ? backward_share(surface) : 1.0 - backward_share(surface));
}
