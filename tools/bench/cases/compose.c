#include "tools/bench/bench.h"

#define STILL(size) "null[m];color=red@0.5:" size ":r=25:d=0.04,format=rgba"
#define LOGO STILL("400x200") "[l];[m][l]"

/* Each input is some frames ahead of the first, so that all are different and none comes from the L2 cache. */
#define AHEAD(n) "[" #n "a]trim=start_frame=" #n ",setpts=PTS-STARTPTS[" #n "b];"
#define TWO "split[0b][8a];" AHEAD(8) "[0b][8b]"
#define FOUR "split=4[0b][4a][8a][12a];" AHEAD(4) AHEAD(8) AHEAD(12) "[0b][4b][8b][12b]"
#define SIXTEEN                                                                                                  \
    "split=16[0b][1a][2a][3a][4a][5a][6a][7a][8a][9a][10a][11a][12a][13a][14a][15a];" AHEAD(1) AHEAD(2) AHEAD(3) \
        AHEAD(4) AHEAD(5) AHEAD(6) AHEAD(7) AHEAD(8) AHEAD(9) AHEAD(10) AHEAD(11) AHEAD(12) AHEAD(13) AHEAD(14)  \
            AHEAD(15) "[0b][1b][2b][3b][4b][5b][6b][7b][8b][9b][10b][11b][12b][13b][14b][15b]"

#define STACK(name, format, graph, inputs, ...)                                                             \
    {                                                                                                       \
        name "-" format, format, graph, .must_floor = 1.4, .frames_read = inputs, .frames_written = inputs, \
                                        __VA_ARGS__                                                         \
    }

/* The transition outlasts the run. */
#define XFADE(transition, format, read)                                                                           \
    {                                                                                                             \
        "xfade-" transition "-" format, format, TWO "xfade_cuvf=" transition ":duration=60", .frames_read = read, \
                                                                                             .frames_written = 1  \
    }

#define CASES(format)                                                                                     \
    {"overlay-logo-" format, format, LOGO "overlay_cuvf=W-w-40:40", .must_floor = 0.5, .writable = true}, \
        {"overlay-whole-" format, format, STILL("3840x2160") "[l];[m][l]overlay_cuvf", .writable = true}, \
        XFADE("fade", format, 2), XFADE("dissolve", format, 2), XFADE("slideleft", format, 1),            \
        STACK("hstack", format, TWO "hstack_cuvf", 2, .width = 1920, .height = 2160),                     \
        STACK("vstack", format, TWO "vstack_cuvf", 2, .width = 3840, .height = 1080),                     \
        STACK("xstack", format, FOUR "xstack_cuvf=grid=2x2", 4, .width = 1920, .height = 1080),           \
    {                                                                                                     \
        "xstack-16-" format, format, SIXTEEN "xstack_cuvf=grid=4x4:grid_tile_size=960x540",               \
            .must_floor = 4, .frames_read = 16, .frames_written = 4, .width = 1920, .height = 1080        \
    }

BENCH_CASES(CASES("nv12"), CASES("p010"))
