#include <stdio.h>

#include <libavutil/error.h>

#include "cube.h"
#include "tests/reference/dolby_sample.h"
#include "tools/bench/bench.h"

#define PLACEBO_TO_SDR \
    "libplacebo=format=nv12:colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv:tonemapping=bt.2390"

static char our_lut[GRAPH_BYTES], twins_lut[GRAPH_BYTES], placebos_lut[GRAPH_BYTES];

static void write_cube(const Setup *setup)
{
    (void)setup;
    const char *path = bench_cube_path();
    snprintf(our_lut, sizeof(our_lut), "lut3d_cuvf=%s", path);
    snprintf(twins_lut, sizeof(twins_lut), "lut3d=%s", path);
    snprintf(placebos_lut, sizeof(placebos_lut), "libplacebo=lut=%s:lut_type=normalized", path);
}

/* The worst case: MMR of the highest order, and other curves for each frame. */
static int add_dolby_vision(AVFrame *frame)
{
    static int scene;
    return attach_dolby_sample(frame, scene++) ? 0 : AVERROR(ENOMEM);
}

#define LEAN_CASE(name, filter, options, placebo)                        \
    {name,                                                               \
     "nv12",                                                             \
     filter "_cuvf=" options,                                            \
     .must_floor = 1.4,                                                  \
     .must_host = 7,                                                     \
     .cpu_twin = filter "=" options,                                     \
     .vulkan_peer = placebo},                                            \
    {                                                                    \
        name "-p010", "p010", filter "_cuvf=" options, .must_floor = 1.4 \
    }

BENCH_CASES({"tonemap", "p010", "tonemap_cuvf", .must_floor = 2.3, .vulkan_peer = PLACEBO_TO_SDR ":peak_detect=0"},
            {"scale-tonemap", "p010", "scale_cuvf=iw/2:ih/2,tonemap_cuvf", "scale_cuda=iw/2:ih/2:format=nv12",
             .must_floor = 1.9, .must_peer = 1},
            {"tonemap-hlg", "p010", "setparams=color_trc=arib-std-b67,tonemap_cuvf"},
            {"tonemap-yuv420p10", "yuv420p10", "setparams=color_trc=smpte2084:color_primaries=bt2020,tonemap_cuvf"},
            {"tonemap-peak", "p010", "tonemap_cuvf=peak_detect=1"},
            {"tonemap-itp", "p010", "tonemap_cuvf=spline:tonemap_mode=itp", .must_floor = 4},
            {"tonemap-to-hlg", "p010", "tonemap_cuvf=t=hlg:peak_nits=4000"},
            /* Through ffmpeg, frames have only the metadata that --clip has. */
            {"dolby-peak", "p010", "tonemap_cuvf=peak_detect=1", .must_floor = 5, .must_peer = 6,
             .vulkan_peer = PLACEBO_TO_SDR ":peak_detect=1", .decorate = add_dolby_vision},
            LEAN_CASE("eq", "eq", "contrast=1.2:brightness=0.05:saturation=1.3",
                      "libplacebo=contrast=1.2:brightness=0.05:saturation=1.3"),
            LEAN_CASE("eq-gamma", "eq", "contrast=1.2:gamma=1.3", NULL),
            LEAN_CASE("hue", "hue", "h=30:s=1.2", "libplacebo=hue=0.52:saturation=1.2"),
            LEAN_CASE("fade", "fade", "out:0:2000000000", NULL),
            LEAN_CASE("matrix", "colorspace", "bt601-6-625:iall=bt709:fast=1", "libplacebo=colorspace=bt470bg"),
            {"range", "nv12", "colorspace_cuvf=range=pc", "colorspace_cuda=range=pc", .must_floor = 1.4},
            {"primaries", "nv12", "colorspace_cuvf=bt2020:iall=bt709", .must_floor = 2.5,
             .cpu_twin = "colorspace=bt2020:iall=bt709",
             .vulkan_peer = "libplacebo=colorspace=bt2020nc:color_primaries=bt2020"},
            {"primaries-p010", "p010", "colorspace_cuvf=bt709:iall=bt2020", .must_floor = 2.5},
            {"lut3d", "nv12", our_lut, .must_floor = 3, .cpu_twin = twins_lut, .vulkan_peer = placebos_lut,
             .write_graphs = write_cube},
            {"lut3d-p010", "p010", our_lut, .must_floor = 3, .write_graphs = write_cube})
