#include "tools/bench/bench.h"

#define PAIR .frames_read = 2, .frames_written = 1
#define MOVING .source = "scroll=h=0.003:v=0.001,noise=alls=6:allf=t"

/* Times are for each input frame. The input has 25 a second, so fps=50 is the work of 30 to 60: two outputs for each.
 * 2000 microseconds is 1,000 outputs a second. */
BENCH_CASES({"minterpolate-1080p", "nv12", "minterpolate_cuvf=50", .must_microseconds = 2000,
             .cpu_twin = "minterpolate=50", HD, MOVING, PAIR},
            {"minterpolate", "nv12", "minterpolate_cuvf=50", .must_microseconds = 4.5 * 2000, MOVING, PAIR},
            {"minterpolate-p010", "p010", "minterpolate_cuvf=50", MOVING, PAIR},
            {"minterpolate-8x-1080p", "nv12", "minterpolate_cuvf=200", HD, MOVING, .frames_read = 14,
             .frames_written = 7},
            {"minterpolate-blend", "nv12", "minterpolate_cuvf=50:blend", .cpu_twin = "minterpolate=50:blend",
             .frames_read = 2 + 2 * LUMA, .frames_written = 1})
