#include "tools/bench/bench.h"

/* The area starts at a byte that is no multiple of 4, and only its own bytes count for the floor. */
#define CROP "crop_cuvf=iw*7/8:ih*7/8:iw/16+1:ih/16:exact=1"
#define CROP_FLOOR .must_floor = 1.4, .frames_read = 49.0 / 64, .frames_written = 49.0 / 64
#define PAD "iw*16/15:ih*16/15:iw/32+2:ih/30"

BENCH_CASES({"crop", "nv12", CROP, CROP_FLOOR}, {"crop-p010", "p010", CROP, CROP_FLOOR},
            {"pad", "nv12", "pad_cuvf=" PAD, "pad_cuda=" PAD, .must_floor = 1.4},
            {"pad-p010", "p010", "pad_cuvf=" PAD, .must_floor = 1.4},
            {"hflip", "nv12", "hflip_cuvf", .must_floor = 1.4, .vulkan_peer = "hflip_vulkan"},
            {"hflip-p010", "p010", "hflip_cuvf", .must_floor = 1.4},
            {"vflip", "nv12", "vflip_cuvf", .must_floor = 1.4, .vulkan_peer = "vflip_vulkan"},
            {"vflip-p010", "p010", "vflip_cuvf", .must_floor = 1.4},
            {"transpose", "nv12", "transpose_cuvf=clock", "transpose_cuda=clock", .must_floor = 1.8, .must_peer = 2,
             .vulkan_peer = "transpose_vulkan=clock"},
            {"transpose-p010", "p010", "transpose_cuvf=clock", "transpose_cuda=clock", .must_floor = 1.8,
             .must_peer = 2})
