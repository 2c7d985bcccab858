#include "render/screen/screen.h"

#include "render/sun/sun.h"
#include "render_shaders.h"

namespace dapple {

ScreenTable read(const ScreenLight& screen) {
    return {read(screen.pixels), read(screen.guides), read(screen.slopes), screen.view};
}

ScreenLight screen_light(const Context& frame, const GBuffer& gbuffer, const Signal& sun_visibility,
                         const Signal& direct, const Buffer<Ancestor>& ancestors, const Accumulated& earlier_bounce) {
    frame.graph.prepare(shaders::screen_collect);
    if (!earlier_bounce.light || !frame.settings.screen_light) {
        return {};
    }
    const Size size{frame.view.size.x, frame.view.size.y};
    ScreenLight screen{frame.graph.transient<LitPixel>(size.area()), gbuffer.guides, gbuffer.slopes, frame.view};
    frame.graph.compute("screen_light", shaders::screen_collect, size,
                        ScreenCollect{read(gbuffer), read(sun_visibility), read(direct), read(earlier_bounce.light),
                                      read(earlier_bounce.trend), read(ancestors), write(screen.pixels),
                                      key_sun(frame.world).value_or(Sun{}), frame.view});
    return screen;
}

}  // namespace dapple
