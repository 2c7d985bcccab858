#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "render/raster/cull.glsl"

PARAMETERS(RasterCullSectors);

void main() {
    const uint sector = thread_index() / pass.cull.view_count;
    uint state = thread_index() % pass.cull.view_count;
    if (sector < pass.cull.table.sector_count &&
        survives(pass.cull, IN_THE_WORLD, pass.cull.table.sector_boxes.at[sector], state)) {
        pass.sectors.at[append_slot(pass.count)] = uvec2(sector, state);
    }
}
