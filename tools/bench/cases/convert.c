#include "tools/bench/bench.h"

BENCH_CASES({"scale-bicubic", "nv12", "scale_cuvf=iw/2:ih/2", "scale_cuda=iw/2:ih/2:interp_algo=bicubic",
             .must_peer = 2.5},
            {"scale-lanczos", "nv12", "scale_cuvf=iw/2:ih/2:flags=lanczos", "scale_cuda=iw/2:ih/2:interp_algo=lanczos",
             .must_peer = 4},
            {"scale-p010", "p010", "scale_cuvf=iw/2:ih/2", "scale_cuda=iw/2:ih/2:interp_algo=bicubic"},
            {"scale-thumbnail", "nv12", "scale_cuvf=426:240", "scale_cuda=426:240:interp_algo=bicubic"},
            {"p010-to-nv12", "p010", "scale_cuvf=format=nv12", "scale_cuda=format=nv12", .must_floor = 1.4},
            {"nv12-to-rgb0", "nv12", "scale_cuvf=format=rgb0"}, {"rgb0-to-nv12", "rgb0", "scale_cuvf=format=nv12"})
