#include "tools/bench/bench.h"

/* Without a shake, frames would be passed on unwarped. The path repeats with the benchmark's 16 frames. */
#define SHAKEN .source = "pad=iw+64:ih+64:32:32,crop=iw-64:ih-64:32+ow/200*sin(n*PI*3/8):32+ow/200*cos(n*PI/4)"

BENCH_CASES({"deshake-1080p", "nv12", "deshake_cuvf", SHAKEN, HD, .must_microseconds = 1e6 / 1500,
             .cpu_twin = "deshake"},
            {"deshake", "nv12", "deshake_cuvf", SHAKEN, .must_growth = 4.5},
            {"deshake-p010", "p010", "deshake_cuvf", SHAKEN},
            {"deshake-bilinear", "nv12", "deshake_cuvf=interp_algo=bilinear", SHAKEN})
