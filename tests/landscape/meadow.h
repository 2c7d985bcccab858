#pragma once

#include "dapple/landscape.h"
#include "render/test_scenes.h"

namespace dapple {

/// Level land at a height of 0, in few tiles, and a group `post` of 0.2 x 2 x 0.2 m.
inline const std::string meadow = R"(
    environment = { type = "constant", radiance = 1 }
    terrain = { size = 128, height = 0, roughness = 0, spacing = 2, layers = [{ material = "grey" }] }
    groups.post.shapes = [{ type = "box", size = [0.2, 2, 0.2], anchor = "base", material = "red" }]
)";

/// Looks at landscapes mostly through rays, which need no shaders for their materials.
class LandscapeTest : public RenderTest {
protected:
    LandscapeTest() {
        settings.view = ViewKind::depth;
        settings.landscape_budget = 8;
    }

    /// Calls the function with each of the device's tracers in the settings.
    void with_each_tracer(const std::function<void()>& check) {
        for (const TracerKind tracer : renderer().device().tracers) {
            SCOPED_TRACE(static_cast<int>(tracer));
            settings.tracer = tracer;
            check();
        }
    }

    /// Draws a frame from there, along -z.
    void stand(const dvec3& place, double time = 0) {
        renderer().render({size, look_at(to_array(place), to_array(place - dvec3(0, 0, 1)), 0.5), time}, settings);
    }

    /// Infinite for a miss.
    static dvec3 met(const dvec3& origin, const dvec3& direction) {
        const std::optional<SurfaceHit> hit =
            renderer().cast({{WorldRay{to_array(origin), to_array(direction)}}}).front();
        return hit ? to_glm(hit->point) : dvec3(infinity);
    }

    static double top_at(double x, double z) { return met({x, 100, z}, {0, -1, 0}).y; }

    void change(const std::function<void(Landscape&)>& edit) {
        Landscape landscape = *scene->landscape;
        edit(landscape);
        renderer().set_landscape(std::make_shared<Landscape>(landscape));
    }
};

}  // namespace dapple
