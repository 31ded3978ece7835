#include "tools/bench/bench.h"

#define STILL(size, more) "null[m];color=red@0.5:" size ":r=25:d=0.04,format=rgba" more "[l];[m][l]"
#define LOGO STILL("400x200", "") "overlay_cuvf=W-w-40:40"
#define SUBTITLE STILL("1600x100", ",pad=3840:2160:1120:1900:black@0") "overlay_cuvf"
#define WHOLE STILL("3840x2160", "") "overlay_cuvf"

/* Each input is some frames ahead of the first, so that all are different and none comes from the L2 cache. */
#define AHEAD(n) "[" #n "a]trim=start_frame=" #n ",setpts=PTS-STARTPTS[" #n "b];"
#define TWO "split[0b][8a];" AHEAD(8) "[0b][8b]"
#define FOUR "split=4[0b][4a][8a][12a];" AHEAD(4) AHEAD(8) AHEAD(12) "[0b][4b][8b][12b]"
#define SIXTEEN                                                                                                  \
    "split=16[0b][1a][2a][3a][4a][5a][6a][7a][8a][9a][10a][11a][12a][13a][14a][15a];" AHEAD(1) AHEAD(2) AHEAD(3) \
        AHEAD(4) AHEAD(5) AHEAD(6) AHEAD(7) AHEAD(8) AHEAD(9) AHEAD(10) AHEAD(11) AHEAD(12) AHEAD(13) AHEAD(14)  \
            AHEAD(15) "[0b][1b][2b][3b][4b][5b][6b][7b][8b][9b][10b][11b][12b][13b][14b][15b]"

#define TILES(count, w, h) .must_floor = 1.4, .frames_read = count, .frames_written = count, .width = w, .height = h
#define SCALED_GRID SIXTEEN "xstack_cuvf=grid=4x4:grid_tile_size=960x540"
#define SCALED_TILES .must_floor = 4, .frames_read = 16, .frames_written = 4, .width = 1920, .height = 1080

/* The transition outlasts the run. */
#define XFADE(transition, read) TWO "xfade_cuvf=" transition ":duration=60", .frames_read = read, .frames_written = 1

BENCH_CASES({"overlay-logo-nv12", "nv12", LOGO, .must_floor = 0.5, .writable = true},
            {"overlay-logo-p010", "p010", LOGO, .must_floor = 0.5, .writable = true},
            {"overlay-subtitle-nv12", "nv12", SUBTITLE, .must_floor = 0.5, .writable = true},
            {"overlay-subtitle-p010", "p010", SUBTITLE, .must_floor = 0.5, .writable = true},
            {"overlay-whole-nv12", "nv12", WHOLE, .writable = true},
            {"overlay-whole-p010", "p010", WHOLE, .writable = true},
            {"hstack-nv12", "nv12", TWO "hstack_cuvf", TILES(2, 1920, 2160)},
            {"hstack-p010", "p010", TWO "hstack_cuvf", TILES(2, 1920, 2160)},
            {"vstack-nv12", "nv12", TWO "vstack_cuvf", TILES(2, 3840, 1080)},
            {"vstack-p010", "p010", TWO "vstack_cuvf", TILES(2, 3840, 1080)},
            {"xstack-nv12", "nv12", FOUR "xstack_cuvf=grid=2x2", TILES(4, 1920, 1080)},
            {"xstack-p010", "p010", FOUR "xstack_cuvf=grid=2x2", TILES(4, 1920, 1080)},
            {"xstack-16-nv12", "nv12", SCALED_GRID, SCALED_TILES},
            {"xstack-16-p010", "p010", SCALED_GRID, SCALED_TILES}, {"xfade-fade-nv12", "nv12", XFADE("fade", 2)},
            {"xfade-fade-p010", "p010", XFADE("fade", 2)}, {"xfade-dissolve-nv12", "nv12", XFADE("dissolve", 2)},
            {"xfade-slideleft-nv12", "nv12", XFADE("slideleft", 1)})
