#include "tools/bench/bench.h"

#define SCALE(size, algorithm) "scale_cuvf=" size ":flags=" algorithm, "scale_cuda=" size ":interp_algo=" algorithm
#define PLACEBO(size, algorithm) .vulkan_peer = "libplacebo=" size ":downscaler=" algorithm
#define HALF "w=iw/2:h=ih/2"
#define THIRD "iw/3:ih/3"

/* An exact half has a kernel of its own; the other ratios show the general one. */
BENCH_CASES({"scale-bicubic", "nv12", SCALE(HALF, "bicubic"), .must_peer = 2.5, .cpu_twin = "scale=" HALF,
             PLACEBO(HALF, "catmull_rom")},
            {"scale-lanczos", "nv12", SCALE(HALF, "lanczos"), .must_peer = 4, PLACEBO(HALF, "lanczos")},
            {"scale-p010", "p010", SCALE(HALF, "bicubic")}, {"scale-third", "nv12", SCALE(THIRD, "bicubic")},
            {"scale-third-p010", "p010", SCALE(THIRD, "bicubic")},
            {"scale-thumbnail", "nv12", SCALE("426:240", "bicubic")},
            {"scale-up", "nv12", SCALE("iw*2:ih*2", "bicubic"), .width = 1920, .height = 1080},
            {"p010-to-nv12", "p010", "scale_cuvf=format=nv12", "scale_cuda=format=nv12", .must_floor = 1.4},
            {"nv12-to-rgb0", "nv12", "scale_cuvf=format=rgb0", .vulkan_peer = "libplacebo=format=rgb0"},
            {"rgb0-to-nv12", "rgb0", "scale_cuvf=format=nv12",
             .vulkan_peer = "libplacebo=format=nv12:colorspace=bt709"})
