#include "io/image/texture.h"
#include "scene/validate.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    dapple::Scene scene;
    try {
        dapple::limits::Budget budget;
        scene.images.push_back(dapple::decode_texture({data, size}, budget, "fuzzed.tga"));
    } catch (const dapple::Error&) {
        return 0;
    }
    dapple::validate(scene);
    return 0;
}
