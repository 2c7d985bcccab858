#include "gpu/list_pass.glsl"
#include "render/catcher/passes.h"
#include "shading/sampling.glsl"

PARAMETERS(CatcherAdd);

void main() {
    const uint index = thread_index();
    for (uint ray = index; index < pass.count && ray < 2u * pass.count; ray += pass.count) {
        const float offered = pass.offered.at[ray];
        if (offered > 0.0) {
            const uint passed = pass.transmittance.at[ray];
            pass.sums.at[index].open_light += offered;
            pass.sums.at[index].light +=
                offered * (passed == FULL_TRANSMITTANCE ? 1.0 : luminance(unpack_transmittance(passed)));
        }
    }
}
