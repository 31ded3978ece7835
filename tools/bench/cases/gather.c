#include "tools/bench/bench.h"

#define FLAT .source = "drawbox=t=fill"

/* Times are for each input frame. Batches divide the 64 frames that are timed together. */
BENCH_CASES(
    {"thumbnail", "nv12", "thumbnail_cuvf=32", "thumbnail_cuda=32", .must_peer = 10, .cpu_twin = "thumbnail=32",
     .frames_read = 1},
    {"thumbnail-1080p", "nv12", "thumbnail_cuvf=32", "thumbnail_cuda=32", .must_peer = 10, HD, .frames_read = 1},
    {"thumbnail-flat", "nv12", "thumbnail_cuvf=32", "thumbnail_cuda=32", .must_peer = 10, FLAT, .frames_read = 1},
    {"thumbnail-p010", "p010", "thumbnail_cuvf=32", "thumbnail_cuda=32", .frames_read = 1},
    {"select-scene", "nv12", "select_cuvf=1+scene", .cpu_twin = "select=1+scene", .frames_read = 2 * LUMA},
    {"mpdecimate", "nv12", "mpdecimate_cuvf", .cpu_twin = "mpdecimate", .frames_read = 2},
    {"tile", "nv12", "tile_cuvf=2x2", .must_floor = 1.8, .cpu_twin = "tile=2x2", .frames_read = 1, .frames_written = 1},
    {"tile-padded", "nv12", "tile_cuvf=2x2:margin=6:padding=6", .must_floor = 1.8, .frames_read = 1,
     .frames_written = 1},
    {"tpad", "nv12", "tpad_cuvf=start=8"},
    {"tmix", "nv12", "tmix_cuvf", .must_floor = 1.8, .cpu_twin = "tmix", .frames_read = 3, .frames_written = 1},
    {"tmix-p010", "p010", "tmix_cuvf", .must_floor = 1.8, .frames_read = 3, .frames_written = 1},
    {"tmix-8", "nv12", "tmix_cuvf=8:1 2 3 4", .must_floor = 1.8, .frames_read = 8, .frames_written = 1},
    {"framerate", "nv12", "framerate_cuvf=50", .cpu_twin = "framerate=50", .frames_read = 2 + 2 * LUMA,
     .frames_written = 1})
