#include "render/generate/generate.h"

#include "render/generate/passes.h"
#include "render_shaders.h"

namespace dapple {

Picture picture_between(FrameGraph& graph, const Picture& earlier, const Picture& later) {
    constexpr std::string_view name = "frame_generation";
    graph.prepare(shaders::generate_claim);
    graph.prepare(shaders::generate_blend);
    if (earlier.size != later.size) {
        return later;
    }
    const PictureGeometry& geometry = later.geometry;
    const Size rendered{geometry.view.size.x, geometry.view.size.y};
    const Buffer<uint> claims = graph.filled<uint>(rendered.area());
    graph.compute(name, shaders::generate_claim, rendered,
                  GenerateClaim{read(geometry.guides), read(geometry.motions), write(claims), geometry.view});

    Picture between{later.size, graph.transient<vec4>(later.size.area()), geometry};
    graph.compute(name, shaders::generate_blend, later.size,
                  GenerateBlend{read(claims), read(geometry.guides), read(geometry.motions),
                                read(earlier.geometry.guides), read(earlier.pixels), read(later.pixels),
                                write(between.pixels), geometry.view, earlier.geometry.view.size, to_glm(later.size)});
    return between;
}

}  // namespace dapple
