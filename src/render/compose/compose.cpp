#include "render/compose/compose.h"

#include "geometry/features.h"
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
    // The views of single parts of the light show them without the veil of the media.
    const uint features = frame.graph.features();
    const ScopeEnd restored = frame.graph.without_features();
    frame.graph.set_features(frame.settings.view == ViewKind::lit ? features : features & ~MEDIA);
    frame.graph.compute(
        "compose", {shaders::compose_layers, parts_of(frame.settings.view)}, size,
        Compose{read(gbuffer), read(lighting, frame.world), write(color), write(gbuffer.motions),
                (features & (MEDIA | LIVE_MATERIALS)) != 0 ? read(frame.world) : WorldTables{}, read(lighting.media),
                read(gbuffer.camera_hits), frame.view, frame.previous_view, frame.sampling.stagger});
    return color;
}

}  // namespace dapple
