// Appends each odd value, shifted right by VARIANT bits.
#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "keep_odd.h"

PARAMETERS(KeepOdd);

void main() {
    if (thread_index() < pass.count.at[0] && (pass.values.at[thread_index()] & 1u) != 0u) {
        pass.kept.at[append_slot(pass.kept_count)] = pass.values.at[thread_index()] >> VARIANT;
    }
}
