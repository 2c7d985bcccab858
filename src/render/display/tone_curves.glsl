// From exposed radiance to the display's range.

// Khronos PBR Neutral: base colours come through unchanged, and highlights fade toward white.
vec3 neutral(vec3 color) {
    const float fresnel = 0.04;
    const float knee = 0.8 - fresnel;
    const float darkest = min(color.r, min(color.g, color.b));
    color -= darkest < 2.0 * fresnel ? darkest - darkest * darkest / (4.0 * fresnel) : fresnel;
    const float peak = max(color.r, max(color.g, color.b));
    if (peak < knee) {
        return color;
    }
    const float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), color * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

// Sobotka's AgX: primaries drawn toward white, then a sigmoid over 16.5 stops, with a slope of 2 at middle grey.
vec3 agx(vec3 color) {
    const mat3 inset = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
    const float pivot = 10.0 / 16.5;
    const vec3 slope = 2.0 * (clamp(log2(max(inset * color, 1e-10) / 0.18) / 16.5 + pivot, 0.0, 1.0) - pivot);
    const bvec3 shoulder = greaterThan(slope, vec3(0.0));
    const vec3 power = mix(vec3(3.0), vec3(3.25), shoulder);
    const vec3 room = mix(vec3(2.0 * pivot), vec3(2.0 * (1.0 - pivot)), shoulder);
    const vec3 scale = pow(pow(vec3(0.5), -power) - pow(room, -power), -1.0 / power);  // Ends it at 0 and 1
    const vec3 encoded = 0.5 + slope / pow(1.0 + pow(abs(slope) / scale + 1e-9, power), 1.0 / power);
    return pow(max(inverse(inset) * encoded, 1e-9), vec3(2.2));
}

vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(max(linear, 1e-9), vec3(1.0 / 2.4)) - 0.055,
               greaterThan(linear, vec3(0.0031308)));
}
