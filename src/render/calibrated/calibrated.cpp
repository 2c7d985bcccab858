#include "render/calibrated/calibrated.h"

#include <algorithm>

#include "base/log.h"
#include "render_shaders.h"

namespace dapple {
namespace {

LensMap distortion_of(const Intrinsics& lens) {
    const auto& [k1, k2, p1, p2, k3, k4, k5, k6] = lens.distortion;
    return {.size = to_glm(lens.size),
            .focal = dvec2(lens.fx, lens.fy),
            .principal = dvec2(lens.cx, lens.cy) + 0.5,
            .numerator = dvec3(k1, k2, k3),
            .denominator = dvec3(k4, k5, k6),
            .tangential = dvec2(p1, p2),
            .resamples = 1};
}

bool is_plain_pinhole(const Intrinsics& lens) {
    constexpr double unnoticed_pixels = 1e-3;
    return lens.distortion == Intrinsics().distortion &&
           std::abs(lens.fx / lens.fy - 1) * (lens.size.width + std::abs(lens.cx)) < unnoticed_pixels;
}

/// Of what the picture's border sees, on the plane at a depth of 1.
std::pair<dvec2, dvec2> seen_extent(const Intrinsics& intrinsics) {
    constexpr int steps = 16;
    constexpr float tolerated_pixels = 0.02F;
    const LensMap lens = distortion_of(intrinsics);
    dvec2 lower(infinity);
    dvec2 upper(-infinity);
    for (int step = 0; step <= steps; ++step) {
        const float along = static_cast<float>(step) / steps;
        for (const vec2 share : {vec2(along, 0), vec2(along, 1), vec2(0, along), vec2(1, along)}) {
            const vec2 seen = (share * vec2(lens.size) - lens.principal) / lens.focal;
            const vec2 point = undistorted(lens, seen);
            const bool is_found = length((distorted(lens, point) - seen) * lens.focal) < tolerated_pixels;
            if (!is_found || dot(point, seen) < 0 || dot(distorted(lens, point * 1.01F) - seen, seen) < 0) {
                fail(
                    "the camera's distortion folds back before the picture's edge: no direction is seen at {:.0f}, "
                    "{:.0f}",
                    share.x * static_cast<float>(lens.size.x), share.y * static_cast<float>(lens.size.y));
            }
            lower = min(lower, dvec2(point));
            upper = max(upper, dvec2(point));
        }
    }
    return {lower, upper};
}

/// With square pixels that are nowhere near the middle larger than the calibrated picture's.
Intrinsics covering_pinhole(const Intrinsics& lens) {
    constexpr double filter_reach = 2;
    constexpr double longest_pinhole_side = 16384;
    const auto [lower, upper] = seen_extent(lens);
    const double focal = std::max(lens.fx, lens.fy);
    // Whole pixels apart, so that the two pictures' pixels coincide in the middle and nothing is blurred there.
    const dvec2 principal = dvec2(lens.cx, lens.cy) + ceil(filter_reach - lower * focal - dvec2(lens.cx, lens.cy));
    const dvec2 size = ceil(principal + upper * focal + filter_reach + 0.5);
    if (!(std::max(size.x, size.y) <= longest_pinhole_side)) {
        fail("the camera's distortion needs a picture of {:.0f}x{:.0f} to resample, and a side may have {} pixels",
             size.x, size.y, longest_pinhole_side);
    }
    return {{static_cast<uint>(size.x), static_cast<uint>(size.y)}, focal, focal, principal.x, principal.y};
}

}  // namespace

void validate_intrinsics(const Frame& frame) {
    if (!frame.intrinsics) {
        return;
    }
    const Intrinsics& lens = *frame.intrinsics;
    const auto is_usable = [](double number) { return std::abs(number) < 1e9; };
    if (lens.size.area() == 0 || !(lens.fx > 0 && lens.fy > 0) || !std::ranges::all_of(lens.distortion, is_usable) ||
        !std::ranges::all_of(std::array{lens.fx, lens.fy, lens.cx, lens.cy}, is_usable)) {
        fail("the camera's intrinsics need a size, focal lengths above 0, and finite numbers");
    }
    pinhole_frame(frame);
}

Frame pinhole_frame(const Frame& asked) {
    Frame frame = asked;
    if (!asked.intrinsics) {
        return frame;
    }
    const Intrinsics lens = scaled(*asked.intrinsics, asked.size);
    const Intrinsics pinhole = is_plain_pinhole(lens) ? lens : covering_pinhole(lens);
    const dvec2 size = to_glm(pinhole.size);
    frame.intrinsics = is_plain_pinhole(lens) ? std::nullopt : std::optional(lens);
    frame.size = pinhole.size;
    Camera& camera = frame.viewpoint.camera;
    camera.projection = Projection::perspective;
    camera.vertical_fov = 2 * std::atan(size.y / (2 * pinhole.fy));
    camera.shift = {static_cast<float>(((size.x - 1) / 2 - pinhole.cx) / size.y),
                    static_cast<float>((pinhole.cy - (size.y - 1) / 2) / size.y)};
    if (asked.camera_path) {
        frame.camera_path = [path = asked.camera_path, camera](double time) {
            return Viewpoint{camera, path(time).world_from_camera};
        };
    }
    return frame;
}

LensMap lens_of(const Frame& pinhole) {
    if (!pinhole.intrinsics) {
        return {.size = to_glm(pinhole.size)};
    }
    const Intrinsics plain = *intrinsics_of(pinhole.viewpoint.camera, pinhole.size);
    LensMap lens = distortion_of(*pinhole.intrinsics);
    lens.pinhole_principal = dvec2(plain.cx, plain.cy) + 0.5;
    lens.pinhole_focal = static_cast<float>(plain.fy);
    return lens;
}

Picture through_lens(FrameGraph& graph, const Picture& picture, const Frame& pinhole) {
    if (!pinhole.intrinsics) {
        return picture;
    }
    const Size size = pinhole.intrinsics->size;
    Picture seen{size, graph.transient<vec4>(size.area())};
    graph.compute("distort", shaders::calibrated_resample, size,
                  CalibratedResample{read(picture.pixels), write(seen.pixels), to_glm(picture.size), lens_of(pinhole)});
    return seen;
}

}  // namespace dapple
