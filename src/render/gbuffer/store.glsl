// Writes the end of a line of sight into the G-buffer. The including shader declares `pass`.

uint layer_area() {
    return pass.view.size.x * pass.view.size.y;
}

uvec2 pixel_of(Sightline line) {
    const uint index = line.target % layer_area();
    return uvec2(index % pass.view.size.x, index / pass.view.size.x);
}

vec2 place_of(Sightline line) {
    return vec2(pixel_of(line)) + 0.5 + pass.view.jitter + stagger_of(pixel_of(line), pass.stagger);
}

vec3 step_back(HitSurface surface) {
    if (surface.triangle.instance < pass.first_moving) {
        return vec3(0.0);
    }
    return step_back(pass.world.geometry, pass.previous_transforms, surface);
}

// `shift` is the image's own step back, in the picture's axes there. The sky has no `parallax`.
Motion motion_of(Sightline line, float depth, vec3 shift, float parallax) {
    const View view = pass.view;
    const View before = pass.previous_view;
    const vec2 place = place_of(line);
    if (shift == vec3(0.0) && shows_the_same(view, before)) {
        return Motion(vec2(0.0), parallax / depth);
    }
    const vec3 seen = unproject(view, place, depth) + axes_at(view, place) * shift;
    const vec3 offset = view.axes * seen + (view.origin - before.origin) * parallax;
    const vec3 earlier = offset * before.axes;
    const float earlier_depth = depth_of(before, earlier);
    const vec2 earlier_place = project(before, earlier) * (vec2(view.size) / vec2(before.size));
    return Motion(clamp(earlier_place - place, -1e5, 1e5), earlier_depth > 0.0 ? parallax / earlier_depth : -1.0);
}

void store_nothing(Sightline line) {
    pass.guides.at[line.target] = Guide(0.0, 0u);
    pass.motions.at[line.target] =
        line.flatness < 1.0 ? motion_of(line, line.depth, line.shift, 1.0) : motion_of(line, 1.0, vec3(0.0), 0.0);
}

// The third of the camera's axes, which mirrors may have turned either way.
vec3 forward_of(mat2x3 axes, vec3 direction) {
    const vec3 across = direction - axes * (direction * axes);
    return dot(across, across) > 1e-6 ? normalize(across) : direction;
}

// `axes` are the camera's right and down, as the line has carried them here.
void store_surface(Sightline line, mat2x3 axes, HitSurface surface, Bsdf bsdf, vec3 wo, uint taken) {
    const uint index = line.target;
    pass.points.at[index] = lifted_point(surface, bsdf.face);
    pass.views.at[index] = (pack_direction(wo) & ~(REFLECTION_TAKEN | REFRACTION_TAKEN | SEEN_INDIRECTLY)) | taken |
                           (FROM_CAMERA ? 0u : SEEN_INDIRECTLY);
    store_bsdf(pass.bsdfs, index, layer_area() * (LAYERED ? 2u : 1u), bsdf);
    if (LAYERED) {
        pass.throughputs.at[index] = pack_reflectance(line.throughput);
    }

    const vec3 forward = forward_of(axes, -wo);
    const vec2 step = pixel_extent(pass.view, place_of(line), line.travelled) * dot(forward, -wo) * (bsdf.face * axes);
    const vec2 slope = clamp(-step * line.flatness / (max(dot(bsdf.face, wo), 1e-3) * line.depth), -0.25, 0.25);
    pass.slopes.at[index] = packHalf2x16(slope);

    // Filters take the samples to lie on a regular grid, so a staggered one gives its plane's depth at the grid point.
    const float to_grid = 1.0 - dot(slope, stagger_of(pixel_of(line), pass.stagger));
    pass.guides.at[index] = Guide(to_grid / line.depth, packSnorm4x8(vec4(bsdf.normal, bsdf.roughness)));

    const vec3 back = step_back(surface) * line.flatness;
    const Motion motion = motion_of(line, line.depth, line.shift + back * mat3(axes[0], axes[1], forward), 1.0);
    pass.motions.at[index] = Motion(motion.offset, motion.previous_inverse_depth * to_grid);
}
