#include "tools/bench/bench.h"

BENCH_CASES({"tonemap", "p010", "tonemap_cuvf", .must_floor = 5},
            {"scale-tonemap", "p010", "scale_cuvf=iw/2:ih/2,tonemap_cuvf", "scale_cuda=iw/2:ih/2:format=nv12",
             .must_peer = 1})
