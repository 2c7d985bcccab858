// Keeps alive the probes that were seen, and forgets the sightings of those that were not.
#include "gpu/list_pass.glsl"
#include "render/probe_light/passes.h"

PARAMETERS(ProbeLightAsk);

void main() {
    const uint cell = thread_index();
    const uint slot = cell < pass.count ? pass.sightings.at[cell].slot : ABSENT;
    if (slot == ABSENT) {
        return;
    }
    if (pass.blocked.at[cell] == 0u) {
        pass.asked_at.at[slot] = pass.round;  // Every writer stores the same value
    } else {
        pass.sightings.at[cell].slot = ABSENT;
    }
}
