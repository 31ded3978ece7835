#include <stdio.h>
#include <stdlib.h>

#include "cube.h"
#include "tools/bench/bench.h"

static char long_chain[GRAPH_BYTES];

static void name_cube(const Setup *setup)
{
    (void)setup;
    snprintf(long_chain, sizeof(long_chain),
             "crop_cuvf=iw*47/48:ih,scale_cuvf=iw/2:ih/2,tonemap_cuvf,lut3d_cuvf=%s,"
             "eq_cuvf=contrast=1.1:saturation=1.2,pad_cuvf=iw*48/47:ih:-1",
             bench_cube_path());
}

static double time_unfused(const Setup *setup, const char *format, const char *filters)
{
    setenv("CUVF_FUSE", "0", true);
    const double time = time_on_gpu(setup, &(Case){.format = format, .filters = filters}).gpu;
    unsetenv("CUVF_FUSE");
    return time;
}

static double time_long_chain_unfused(const Setup *setup)
{
    return time_unfused(setup, "p010", long_chain);
}

/* Pairs that gain least, with rows as badly aligned as fusion allows. */
#define PAIRS(X)                                                         \
    X(turn, "nv12", "transpose_cuvf=clock,scale_cuvf=iw/2:ih/2")         \
    X(crop_eq, "nv12", "crop_cuvf=iw-40:ih:2:0,eq_cuvf=1.2")             \
    X(eq_pad, "nv12", "eq_cuvf=1.2,pad_cuvf=iw+32:ih:16")                \
    X(eq_hue, "nv12", "eq_cuvf=1.2,hue_cuvf=20")                         \
    X(scale_pad, "nv12", "scale_cuvf=iw/2-24:ih/2,pad_cuvf=iw+24:ih:12") \
    X(crop_tonemap, "p010", "crop_cuvf=iw-40:ih:2:0,tonemap_cuvf")       \
    X(tonemap_pad, "p010", "tonemap_cuvf,pad_cuvf=iw+20:ih:10")
#define PAIR_TIMER(name, format, filters)            \
    static double time_##name(const Setup *setup)    \
    {                                                \
        return time_unfused(setup, format, filters); \
    }
#define PAIR_CASE(name, format, filters) \
    {"fused-" #name, format, filters, .must_peer = 1, .time_peer = time_##name, .timed_peer = "unfused"},
PAIRS(PAIR_TIMER)

BENCH_CASES(PAIRS(PAIR_CASE){"fused-chain", "p010", long_chain, .must_floor = 4, .must_peer = 2, .must_host = 15,
                             .time_peer = time_long_chain_unfused, .timed_peer = "unfused", .frames_read = 47.0 / 48,
                             .frames_written = 1.0 / 8, .write_graphs = name_cube})
