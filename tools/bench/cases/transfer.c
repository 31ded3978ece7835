#include "tools/bench/bench.h"

/* `null` shows what the graph's source and sink add to the host's time. */
BENCH_CASES({"null", "nv12", "null"},
            {"download", "nv12", "hwdownload_cuvf", "hwdownload,format=nv12", .must_peer = 3.5,
             .floor = FLOOR_DOWNLOAD},
            {"download-async", "nv12", "hwdownload_cuvf=async_depth=2", "hwdownload,format=nv12",
             .must_floor = 1 / 0.85, .floor = FLOOR_DOWNLOAD},
            {"upload", "nv12", "hwupload_cuvf", "hwupload", .must_peer = 2.5, .floor = FLOOR_UPLOAD},
            {"up-scale-down", "nv12", "hwupload_cuvf,scale_cuvf=iw/2:ih/2,hwdownload_cuvf=async_depth=3",
             "hwupload,scale_cuda=iw/2:ih/2,hwdownload,format=nv12", .floor = FLOOR_UPLOAD})
