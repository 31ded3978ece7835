#include <stdio.h>

#include "tools/bench/bench.h"

/* Each input is some frames ahead of the first, so that all are different and none comes from the L2 cache. */
#define AHEAD(n) "[" #n "a]trim=start_frame=" #n ",setpts=PTS-STARTPTS[" #n "b];"
#define TWO "split[0b][8a];" AHEAD(8) "[0b][8b]"
#define FOUR "split=4[0b][4a][8a][12a];" AHEAD(4) AHEAD(8) AHEAD(12) "[0b][4b][8b][12b]"
#define SIXTEEN                                                                                                  \
    "split=16[0b][1a][2a][3a][4a][5a][6a][7a][8a][9a][10a][11a][12a][13a][14a][15a];" AHEAD(1) AHEAD(2) AHEAD(3) \
        AHEAD(4) AHEAD(5) AHEAD(6) AHEAD(7) AHEAD(8) AHEAD(9) AHEAD(10) AHEAD(11) AHEAD(12) AHEAD(13) AHEAD(14)  \
            AHEAD(15) "[0b][1b][2b][3b][4b][5b][6b][7b][8b][9b][10b][11b][12b][13b][14b][15b]"

#define TILES(across, down)                                                                                        \
    .must_floor = 1.4, .frames_read = (across) * (down), .frames_written = (across) * (down), .columns = (across), \
    .rows = (down)

static char scaled_grid[2048];

static void fit_graphs(const Setup *setup)
{
    snprintf(scaled_grid, sizeof(scaled_grid), SIXTEEN "xstack_cuvf=grid=4x4:grid_tile_size=%dx%d", setup->width / 2,
             setup->height / 2);
}

#define SCALED_GRID                                                                                                 \
    scaled_grid, .write_graphs = fit_graphs, .must_floor = 4, .frames_read = 16, .frames_written = 4, .columns = 2, \
                 .rows = 2

/* With frames a microsecond apart, the transition outlasts the run. MIDWAY stays at two fifths of it. */
#define TRANSITION(filter, kind) "settb=1/1000000,setpts=N," TWO filter "=" kind ":duration=60,settb=1/25,setpts=N"
#define XFADE(kind, read) TRANSITION("xfade_cuvf", kind), .frames_read = (read), .frames_written = 1, .must_floor = 1.8
#define MIDWAY(kind, read)                                             \
    {                                                                  \
        "xfade-" kind "-nv12", "nv12", XFADE(kind ":offset=-24", read) \
    }

BENCH_CASES({"hstack-nv12", "nv12", TWO "hstack_cuvf", TILES(2, 1)},
            {"hstack-p010", "p010", TWO "hstack_cuvf", TILES(2, 1)},
            {"vstack-nv12", "nv12", TWO "vstack_cuvf", TILES(1, 2)},
            {"vstack-p010", "p010", TWO "vstack_cuvf", TILES(1, 2)},
            {"xstack-nv12", "nv12", FOUR "xstack_cuvf=grid=2x2", TILES(2, 2)},
            {"xstack-p010", "p010", FOUR "xstack_cuvf=grid=2x2", TILES(2, 2)},
            {"xstack-16-nv12", "nv12", SCALED_GRID, .must_host = 40}, {"xstack-16-p010", "p010", SCALED_GRID},
            {"xfade-fade-nv12", "nv12", XFADE("fade", 2), .vulkan_peer = TRANSITION("xfade_vulkan", "fade")},
            {"xfade-fade-p010", "p010", XFADE("fade", 2)}, MIDWAY("dissolve", 2), MIDWAY("slideleft", 1),
            MIDWAY("wipetl", 1), MIDWAY("diagtl", 2), MIDWAY("circleopen", 2), MIDWAY("circlecrop", 1),
            MIDWAY("radial", 2), MIDWAY("fadefast", 2), MIDWAY("distance", 2), MIDWAY("hblur", 2),
            MIDWAY("pixelize", 2), MIDWAY("squeezev", 1), MIDWAY("zoomin", 2),
            {"xfade-circleopen-p010", "p010", XFADE("circleopen:offset=-24", 2)},
            {"xfade-custom-nv12", "nv12",
             TRANSITION("xfade_cuvf", "custom:offset=-24:expr='st(0,P*P*(3-2*P));if(gt(X/W,ld(0)),B,A)'"),
             .frames_read = 2, .frames_written = 1})
