// Copies entries of any type to their places in a buffer, sixteen bytes a thread.
#include "geometry/scatter.h"
#include "gpu/list_pass.glsl"

PARAMETERS(ScatterEntries);

void main() {
    const uint row = thread_index();
    if (row < pass.rows) {
        const uint entry = pass.first + pass.indices.at[row / pass.rows_per_entry];
        pass.target.at[entry * pass.rows_per_entry + row % pass.rows_per_entry] = pass.values.at[row];
    }
}
