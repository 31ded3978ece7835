#include <stdio.h>

#include "tools/bench/bench.h"

#define STILL(size, format) "null[m];color=red@0.5:" size ":r=25:d=0.04,format=" format
#define OVER "[l];[m][l]"
#define LOGO STILL("400x200", "rgba") OVER "overlay_cuvf=W-w-40:40"
#define STOCK_LOGO STILL("400x200", "yuva420p") ",hwupload" OVER "overlay_cuda=W-w-40:40"

/* Different frames that are on the GPU already, and too many for its cache. */
#define MOVING                                                                                \
    "null[m];color=red@0.5:%dx%d:r=25:d=0.32,format=%s,hwupload_cuvf,loop=-1:8,setpts=N" OVER \
    "overlay_cuvf=shortest=1:%s"

enum { RGBA, YUVA, SHIFTED, FADED, OPAQUE_RGB, OPAQUE_YUV, MOVING_KINDS };
static const char *const moving_kinds[MOVING_KINDS][2] = {
    [RGBA] = {"rgba", "x=0"},          [YUVA] = {"yuva420p", "x=0"},   [SHIFTED] = {"yuva420p", "x=2"},
    [FADED] = {"nv12", "opacity=0.5"}, [OPAQUE_RGB] = {"bgr0", "x=0"}, [OPAQUE_YUV] = {"yuv420p", "x=0"}};

static char subtitle[256], whole[256], moving[MOVING_KINDS][256];

static void fit_graphs(const Setup *setup)
{
    const int width = setup->width;
    const int height = setup->height;
    snprintf(subtitle, sizeof(subtitle), STILL("%dx%d", "rgba") ",pad=%d:%d:-1:oh*0.88:black@0" OVER "overlay_cuvf",
             width * 5 / 12, height * 5 / 108, width, height);
    snprintf(whole, sizeof(whole), STILL("%dx%d", "rgba") OVER "overlay_cuvf", width, height);
    for (int i = 0; i < MOVING_KINDS; i++)
        snprintf(moving[i], sizeof(moving[i]), MOVING, width, height, moving_kinds[i][0], moving_kinds[i][1]);
}

#define SUBTITLE subtitle, .write_graphs = fit_graphs

/* The floor reads the overlay too. Sizes are in bytes for each pixel. */
#define COVERING(graph, overlay_bytes, main_bytes)                        \
    graph, .write_graphs = fit_graphs, .must_floor = 2, .writable = true, \
           .frames_read = 1 + (overlay_bytes) / (main_bytes), .frames_written = 1

BENCH_CASES({"overlay-logo-nv12", "nv12", LOGO, .must_floor = 0.5, .writable = true},
            {"overlay-logo-p010", "p010", LOGO, .must_floor = 0.5, .writable = true},
            {"overlay-logo-yuv420p", "yuv420p", LOGO, STOCK_LOGO, .writable = true},
            {"overlay-subtitle-nv12", "nv12", SUBTITLE, .must_floor = 0.5, .writable = true},
            {"overlay-subtitle-p010", "p010", SUBTITLE, .must_floor = 0.5, .writable = true},
            {"overlay-whole-nv12", "nv12", COVERING(whole, 4, 1.5)},
            {"overlay-whole-yuv420p", "yuv420p", COVERING(whole, 4, 1.5)},
            {"overlay-whole-p010", "p010", COVERING(whole, 4, 3.0)},
            {"overlay-rgba-nv12", "nv12", COVERING(moving[RGBA], 4, 1.5)},
            {"overlay-rgba-yuv420p", "yuv420p", COVERING(moving[RGBA], 4, 1.5)},
            {"overlay-rgba-p010", "p010", COVERING(moving[RGBA], 4, 3.0)},
            {"overlay-yuva-nv12", "nv12", COVERING(moving[YUVA], 2.5, 1.5)},
            {"overlay-yuva-yuv420p", "yuv420p", COVERING(moving[YUVA], 2.5, 1.5)},
            {"overlay-yuva-p010", "p010", COVERING(moving[YUVA], 2.5, 3.0)},
            {"overlay-opaque-nv12", "nv12", COVERING(moving[OPAQUE_YUV], 1.5, 1.5)},
            {"overlay-opaque-yuv420p", "yuv420p", COVERING(moving[OPAQUE_YUV], 1.5, 1.5)},
            {"overlay-opaque-p010", "p010", COVERING(moving[OPAQUE_YUV], 1.5, 3.0)},
            {"overlay-bgr0-nv12", "nv12", COVERING(moving[OPAQUE_RGB], 4, 1.5)},
            {"overlay-faded-nv12", "nv12", COVERING(moving[FADED], 1.5, 1.5)},
            {"overlay-shifted-nv12", "nv12", COVERING(moving[SHIFTED], 2.5, 1.5)})
