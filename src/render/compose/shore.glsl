// Fades a water surface out as the bed rises to meet it. The including shader declares `pass`.

// Factors for the two layers: the bed, and the reflection.
vec2 shore_factors(Ray ray, Hit hit, uint index) {
    const uint second = index + pass.view.size.x * pass.view.size.y;
    if (hit.instance == ABSENT || pass.surfaces.size.y == pass.view.size.y ||
        pass.surfaces.guides.at[index].inverse_depth <= 0.0) {
        return vec2(1.0);
    }
    const float shore = pass.world.materials.records.at[pass.world.geometry.instances.at[hit.instance].material].shore;
    if (shore <= 0.0 || ray.direction.y >= 0.0 || (pass.surfaces.views.at[index] & SEEN_INDIRECTLY) == 0u) {
        return vec2(1.0);
    }
    const float depth = ray.origin.y + ray.direction.y * hit.distance - pass.surfaces.points.at[index].y;
    const float presence = smoothstep(0.0, shore, depth);
    const float reflected = min(largest(unpack_reflectance(pass.surfaces.throughputs.at[second])), 0.9);
    return vec2((1.0 - reflected * presence) / (1.0 - reflected), presence);
}

// Waves have no motion vectors, so history must count for less on them.
bool has_waves(Hit hit) {
    return hit.instance != ABSENT && pass.world.materials.wave_scale > 0.0 &&
           (pass.world.materials.records.at[pass.world.geometry.instances.at[hit.instance].material].flags &
            MATERIAL_WAVY) != 0u;
}
