#include "tools/bench/bench.h"

/* A palette comes only at the end, so the frames are passed on beside it. */
#define COUNTED(filter) "split[a][b];[b]" filter ",nullsink;[a]null"
/* The palette is that of the first frame. */
#define MAPPED(suffix, options) \
    "split[a][b];[b]trim=end_frame=1,palettegen" suffix "[p];[a][p]paletteuse" suffix options
#define EACH_FRAME(suffix) "split[a][b];[b]palettegen" suffix "=stats_mode=single[p];[a][p]paletteuse" suffix "=new=1"

/* The time of paletteuse includes the download of the indices. */
BENCH_CASES({"palettegen", "nv12", COUNTED("palettegen_cuvf"), .cpu_twin = COUNTED("palettegen"), .frames_read = 1},
            {"palettegen-flat", "nv12", COUNTED("palettegen_cuvf"), .source = "drawbox=c=gray:t=fill",
             .frames_read = 1},
            {"paletteuse", "nv12", MAPPED("_cuvf", ""), .cpu_twin = MAPPED("", ""), .must_twin = 8},
            {"paletteuse-sierra2", "nv12", MAPPED("_cuvf", "=sierra2"), .cpu_twin = MAPPED("", "=sierra2")},
            {"paletteuse-bayer", "nv12", MAPPED("_cuvf", "=bayer"), .cpu_twin = MAPPED("", "=bayer")},
            {"paletteuse-360p", "nv12", MAPPED("_cuvf", ""), .cpu_twin = MAPPED("", ""), .width = 640, .height = 360},
            {"palette-single-360p", "nv12", EACH_FRAME("_cuvf"), .cpu_twin = EACH_FRAME(""), .width = 640,
             .height = 360})
