#include "render/compose/compose.h"

#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {

uint parts_of(ViewKind view) {
    switch (view) {
        case ViewKind::direct:
            return COMPOSE_DIRECT;
        case ViewKind::bounce:
            return COMPOSE_BOUNCE;
        case ViewKind::reflections:
            return COMPOSE_REFLECTIONS;
        case ViewKind::occlusion:
            return COMPOSE_OCCLUSION;
        default:
            return COMPOSE_DIRECT | COMPOSE_BOUNCE | COMPOSE_REFLECTIONS;
    }
}

LightingTable read(const Lighting& lighting, const DeviceScene& world) {
    return {read(lighting.sun_visibility), read(lighting.direct), read(lighting.bounce), read(lighting.specular),
            key_sun(world).value_or(Sun{})};
}

Buffer<uvec2> compose(const Context& frame, const GBuffer& gbuffer, const Lighting& lighting) {
    const Size size{frame.view.size.x, frame.view.size.y};
    Buffer<uvec2> color = frame.graph.transient<uvec2>(size.area());
    frame.graph.compute(
        "compose", {shaders::compose_layers, parts_of(frame.settings.view)}, size,
        Compose{read(gbuffer), read(lighting, frame.world), write(color), write(gbuffer.motions), frame.view.size});
    return color;
}

}  // namespace dapple
