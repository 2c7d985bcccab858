#include "world/detail_levels.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "scene/texture_lookup.h"
#include "world/hull.h"
#include "world/noise.h"
#include "world/tiers.h"

namespace dapple::land {
namespace {

constexpr double thinning = 5;  // Each form has this many times fewer flakes than the last
constexpr double fewest_flakes = 40;
constexpr float flake_angle = 0.0035F;  // Radians across a flake's edge, from where it is first used
constexpr float error_angle = 0.001F;   // Likewise for the error of a closed surface
constexpr int views_across = 3;
constexpr int view_side = 96;

uint triangles_in(const Primitive& primitive) {
    return static_cast<uint>(primitive.indices.size() / 3);
}

mat3 corners_of(const Primitive& primitive, uint triangle) {
    const auto corner = [&](uint which) {
        return to_glm(primitive.positions[primitive.indices[(3 * triangle) + which]]);
    };
    return {corner(0), corner(1), corner(2)};
}

/// Says whether a point of a primitive is there or cut out.
class Cutout {
public:
    Cutout(const Scene& scene, const Primitive& source)
        : primitive(&source), material(&scene.materials[source.material]) {
        const Index index = material->texture(TextureSlot::base_color).image;
        if (material->alpha_mode != AlphaMode::opaque && index != none &&
            scene.images[index].format == TexelFormat::rgba8) {
            image = &scene.images[index];
        }
    }

    /// With a margin, up to 1, only points well inside count.
    [[nodiscard]] bool is_there(uint triangle, vec3 weights, float margin = 0) const {
        const Texture& texture = material->texture(TextureSlot::base_color);
        return image == nullptr ||
               nearest_texel(*image, texture, texture_corners(texture, *primitive, triangle) * weights).a >=
                   glm::mix(material->alpha_cutoff, 1.0F, margin);
    }

private:
    const Primitive* primitive;
    const Material* material;
    const Image* image = nullptr;
};

/// Marks the pixels whose centres the primitive covers.
void draw_outline(const Scene& scene, const Primitive& primitive, const glm::mat4x2& pixel_from_mesh,
                  std::vector<std::uint8_t>& pixels) {
    const Cutout cutout(scene, primitive);
    std::vector<vec2> places;
    places.reserve(primitive.positions.size());
    for (const Float3& position : primitive.positions) {
        places.push_back(pixel_from_mesh * vec4(to_glm(position), 1));
    }
    for (uint triangle = 0; triangle < triangles_in(primitive); ++triangle) {
        const vec2 a = places[primitive.indices[3UL * triangle]];
        const vec2 b = places[primitive.indices[(3 * triangle) + 1]];
        const vec2 c = places[primitive.indices[(3 * triangle) + 2]];
        const ivec2 first = max(ivec2(min(a, min(b, c)) + 1.0F), 0);
        const ivec2 last = min(ivec2(max(a, max(b, c))), view_side - 1);
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                if (std::uint8_t& pixel = pixels[(y * view_side) + x]; pixel == 0) {
                    const vec2 two = inverse(glm::mat2(b - a, c - a)) * (vec2(x, y) - a);
                    const vec3 weights(1 - two.x - two.y, two);
                    pixel = all(greaterThanEqual(weights, vec3(0))) && cutout.is_there(triangle, weights) ? 1 : 0;
                }
            }
        }
    }
}

struct Flake {
    uint triangle;
    vec3 weights;
};

/// Points all over the foliage, in an order in which any evenly spaced choice is spread evenly through space.
struct FoliagePoints {
    std::vector<Flake> points;
    float area = 0;  ///< Without holes
};

FoliagePoints scatter_over(const Scene& scene, const Primitive& primitive) {
    const uint count = triangles_in(primitive);
    std::vector<float> areas(count);
    double total = 0;
    for (uint triangle = 0; triangle < count; ++triangle) {
        const mat3 corners = corners_of(primitive, triangle);
        total += areas[triangle] = length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
    }
    const Cutout cutout(scene, primitive);
    const double each = total / std::max(count, 8192U);
    std::vector<Flake> points;
    std::vector<vec3> places;
    Dice dice(count);
    double due = 0.5;
    double area = 0;
    for (uint triangle = 0; triangle < count && total > 0; ++triangle) {
        due += areas[triangle] / each;
        while (due >= 1) {
            --due;
            vec2 two{dice.share(), dice.share()};
            two = two.x + two.y > 1 ? 1.0F - two : two;
            const vec3 weights(1 - two.x - two.y, two);
            area += cutout.is_there(triangle, weights) ? each : 0;
            if (cutout.is_there(triangle, weights, 0.7F)) {
                points.push_back({triangle, weights});
                places.push_back(corners_of(primitive, triangle) * weights);
            }
        }
    }
    FoliagePoints result{points, static_cast<float>(area)};
    std::vector<uint> ranks(points.size());
    if (!points.empty()) {
        meshopt_spatialSortRemap(ranks.data(), &places.front().x, places.size(), sizeof(vec3));
    }
    for (std::size_t index = 0; index < points.size(); ++index) {
        result.points[ranks[index]] = points[index];
    }
    return result;
}

float flake_edge(float area) {
    return std::sqrt(area * 4 / std::numbers::sqrt3_v<float>);
}

/// All three corners of a flake have the same attributes, so it takes its colour from the source's own material.
Primitive make_flakes(const Primitive& source, const FoliagePoints& foliage, double wanted) {
    const auto count = static_cast<uint>(std::min(std::ceil(wanted), static_cast<double>(foliage.points.size())));
    const float radius = flake_edge(foliage.area / static_cast<float>(count)) / std::numbers::sqrt3_v<float>;
    Primitive flakes{.material = source.material};
    Dice dice(count);
    for (uint index = 0; index < count; ++index) {
        const Flake& flake = foliage.points[((2 * index) + 1) * foliage.points.size() / (2UL * count)];
        const auto repeat = [&]<typename Value>(const std::vector<Value>& from, std::vector<Value>& to) {
            if (!from.empty()) {
                const auto at = [&](int corner) {
                    return to_glm(from[source.indices[(3 * flake.triangle) + corner]]) * flake.weights[corner];
                };
                to.insert(to.end(), 3, std::bit_cast<Value>(at(0) + at(1) + at(2)));
            }
        };
        repeat(source.normals, flakes.normals);
        repeat(source.tangents, flakes.tangents);
        repeat(source.uvs[0], flakes.uvs[0]);
        repeat(source.uvs[1], flakes.uvs[1]);
        repeat(source.colors, flakes.colors);

        const mat3 corners = corners_of(source, flake.triangle);
        const vec3 along = normalize(corners[1] - corners[0]);
        const vec3 across = normalize(cross(cross(along, corners[2] - corners[0]), along));
        const float start = dice.angle();
        for (uint corner = 0; corner < 3; ++corner) {
            const float angle = start + (static_cast<float>(corner) * full_turn / 3);
            flakes.positions.push_back(
                to_array(corners * flake.weights + radius * (along * std::cos(angle) + across * std::sin(angle))));
            flakes.indices.push_back((3 * index) + corner);
        }
    }
    return flakes;
}

/// They stay within the hull, since a ray that enters a plant's box pays for it in every form.
void scale_flakes(Primitive& flakes, vec3 factor, const Hull& hull) {
    for (uint triangle = 0; triangle < triangles_in(flakes); ++triangle) {
        const mat3 corners = corners_of(flakes, triangle);
        const vec3 center = corners * vec3(1.0F / 3);
        for (int corner = 0; corner < 3; ++corner) {
            const vec3 point = clamp(center + (corners[corner] - center) * factor, hull.box.lower, hull.box.upper);
            const float kept = std::min(hull.radius / std::max(std::hypot(point.x, point.z), 1e-9F), 1.0F);
            flakes.positions[(3 * triangle) + corner] = to_array(point * vec3(kept, 1, kept));
        }
    }
}

/// Within that many metres of the source. Twigs that are no longer than that go altogether.
Primitive simplified(const Primitive& source, float error) {
    std::vector<uint> indices(source.indices.size());
    indices.resize(meshopt_simplify(indices.data(), source.indices.data(), indices.size(),
                                    source.positions.front().data(), source.positions.size(), sizeof(Float3), 24, error,
                                    meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPrune));
    if (indices.empty()) {
        indices.assign(source.indices.begin(), source.indices.begin() + 3);
    }
    Primitive result{.material = source.material};
    std::vector<uint> places(source.positions.size(), ~0U);
    for (const uint vertex : indices) {
        if (places[vertex] == ~0U) {
            places[vertex] = static_cast<uint>(result.positions.size());
            const auto copy = [&](const auto& from, auto& to) {
                if (!from.empty()) {
                    to.push_back(from[vertex]);
                }
            };
            copy(source.positions, result.positions);
            copy(source.normals, result.normals);
            copy(source.tangents, result.tangents);
            copy(source.uvs[0], result.uvs[0]);
            copy(source.uvs[1], result.uvs[1]);
            copy(source.colors, result.colors);
        }
        result.indices.push_back(places[vertex]);
    }
    return result;
}

double triangles_in(const Mesh& mesh) {
    return std::ranges::fold_left(mesh.primitives, 0.0,
                                  [](double sum, const Primitive& primitive) { return sum + triangles_in(primitive); });
}

/// The areas of its outline without holes, summed over the high views and over the low ones. `frame` must hold it all.
vec2 coverage_of(const Scene& scene, const Mesh& mesh, const Bounds& frame) {
    vec2 sums(0);
    for (int view = 0; view < views_across * views_across; ++view) {
        // The upper half of the octahedron, turned by 45 degrees to fill a square, whose edge is the horizon.
        const vec2 cell = vec2(view % views_across, view / views_across) - 1.0F;
        const bool is_low = cell.x * cell.y != 0;
        const vec2 square = cell * (is_low ? 0.8F : 0.33F) + vec2(0.06F, 0.03F);
        const vec2 map = vec2(square.x + square.y, square.x - square.y) / 2.0F;
        const vec3 toward = normalize(vec3(map.x, 1 - std::abs(map.x) - std::abs(map.y), map.y));
        const vec3 right = normalize(cross(vec3(0, 1, 0), toward));
        const glm::mat2x3 axes(right, cross(toward, right));
        const vec2 size = vec2(dot(abs(axes[0]), frame.extent()), dot(abs(axes[1]), frame.extent())) + 1e-6F;
        const glm::mat3x2 linear = transpose(glm::mat2x3(axes[0] / size.x, axes[1] / size.y) * float{view_side});
        const glm::mat4x2 pixel_from_mesh(linear[0], linear[1], linear[2],
                                          (view_side / 2.0F) - linear * frame.center());
        std::vector<std::uint8_t> pixels(std::size_t{view_side} * view_side);
        for (const Primitive& primitive : mesh.primitives) {
            draw_outline(scene, primitive, pixel_from_mesh, pixels);
        }
        sums[is_low ? 1 : 0] +=
            static_cast<float>(std::ranges::count(pixels, 1)) * size.x * size.y / (view_side * view_side);
    }
    return sums;
}

}  // namespace

std::vector<SimplerForm> simpler_forms(const Scene& scene, const Mesh& mesh) {
    std::vector<FoliagePoints> foliage;
    float area = 0;
    double flakes = 0;
    for (const Primitive& primitive : mesh.primitives) {
        foliage.push_back(is_foliage(scene.materials[primitive.material]) ? scatter_over(scene, primitive)
                                                                          : FoliagePoints());
        area += foliage.back().points.empty() ? 0 : foliage.back().area;
        flakes += foliage.back().points.empty() ? 0 : triangles_in(primitive);
    }
    const Hull hull = hulls_of({{&mesh}}, 0, false).front();
    Bounds frame = bounds_of(mesh);
    float error = length(frame.extent()) / 2000;
    frame = {frame.lower - frame.extent() * 0.1F, frame.upper + frame.extent() * 0.1F};
    const vec2 coverage = area > 0 ? coverage_of(scene, mesh, frame) : vec2(0);

    std::vector<SimplerForm> forms;
    for (std::size_t attempt = 0; attempt < most_simpler_forms; ++attempt) {
        flakes /= thinning;
        if (area > 0 && flakes < fewest_flakes) {
            break;
        }
        error = area > 0 ? flake_edge(area / static_cast<float>(flakes)) * error_angle / flake_angle : error * 3;
        SimplerForm form{{mesh.name}, error / error_angle};
        for (std::size_t index = 0; index < foliage.size(); ++index) {
            const Primitive& source = forms.empty() ? mesh.primitives[index] : forms.back().mesh.primitives[index];
            form.mesh.primitives.push_back(
                foliage[index].points.empty()
                    ? simplified(source, error)
                    : make_flakes(mesh.primitives[index], foliage[index], flakes * foliage[index].area / area));
        }
        // Coverage grows about as the flakes' edges do, since they overlap. Their height shows in low views alone.
        for (int round = 0; round < 4 && area > 0; ++round) {
            const vec2 wanted = clamp(coverage / max(coverage_of(scene, form.mesh, frame), 1e-12F), 0.7F, 1.4F);
            const float across = std::pow(wanted.x, 0.9F);
            const float up = across * std::clamp(std::pow(wanted.y / wanted.x, 2.5F), 0.75F, 1.33F);
            for (std::size_t index = 0; index < foliage.size(); ++index) {
                if (!foliage[index].points.empty()) {
                    scale_flakes(form.mesh.primitives[index], {across, up, across}, hull);
                }
            }
        }
        if (triangles_in(form.mesh) < 0.7 * triangles_in(forms.empty() ? mesh : forms.back().mesh)) {
            forms.push_back(std::move(form));
        }
    }
    return forms;
}

}  // namespace dapple::land
