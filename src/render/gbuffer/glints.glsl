// A line of sight that cannot split leaves weak branches behind, though a lamp or a window is bright even at 4%. So it
// remembers one of them, drawn by their strengths, and follows that as a glint once it has ended. A glint has no layer
// to store a surface in, and brings back only emitters and the sky. The including shader declares `pass`.

const float FAINTEST_GLINT = 0.002;

void remember_branch(inout Sightline line, Ray ray, vec3 throughput, uvec2 media) {
    const float strength = largest(throughput);
    if (FROM_CAMERA || !IS_SET(pass.glints) || strength <= 0.0) {
        return;
    }
    float u;
    if (line.left_behind > 0.0) {
        u = pass.glints.at[line.target].u;
    } else if (line.role == LINE_IS_GLINT) {
        u = white_noise(scramble(line.target, scramble(pass.moment.frame, pass.moment.seed + pass.bounce))).x;
    } else {
        u = screen_noise(ivec2(pixel_of(line)), pass.moment.frame, scramble(15u, pass.moment.seed)).z;
    }
    line.left_behind += strength;
    if (happens(strength / line.left_behind, u) || line.left_behind == strength) {
        pass.glints.at[line.target] =
            Glint(ray.origin, pack_direction(ray.direction), media, pack_reflectance(throughput / strength), u);
    } else {
        pass.glints.at[line.target].u = u;
    }
}

// `flags` are those of the line's last ray.
void follow_glint(Sightline line, uint flags) {
    if (FROM_CAMERA || line.left_behind < FAINTEST_GLINT || !IS_SET(pass.next_count)) {
        return;
    }
    const Glint glint = pass.glints.at[line.target];
    line.throughput = unpack_reflectance(glint.color) * line.left_behind;
    line.left_behind = 0.0;
    line.media = glint.media;
    line.role = LINE_IS_GLINT;
    enqueue(line, Ray(glint.origin, UNLIMITED_REACH, unpack_direction(glint.direction), flags));
}
