#include <math.h>

#include "hwctx/driver.h"
#include "tools/bench/npp.h"

#define GAUSSIAN_SIGMA 4
#define GAUSSIAN_TAPS 25

#define SHARPEN "0|-1|0|-1|5|-1|0|-1|0"
#define BINOMIAL_5X5 "1|4|6|4|1|4|16|24|16|4|6|24|36|24|6|4|16|24|16|4|1|4|6|4|1"
#define THREE_PLANES(matrix) matrix ":" matrix ":" matrix
#define ANY_BLUR(name, format, filters)        \
    {                                          \
        name, format, filters, .must_floor = 6 \
    }

/* Luma alone, with no copy of chroma. */
static int call_unsharp(const NppJob *job)
{
    int (*unsharp)(DeviceAddress, int, NppPoint, DeviceAddress, int, NppSize, float radius, float sigma, float weight,
                   float threshold, int, DeviceAddress, NppContext) = job->function;
    return unsharp(job->inputs[0], job->pitch, (NppPoint){0, 0}, job->output, job->pitch, job->size, 2, 1, 1, 0,
                   NPP_BORDER_REPLICATE, job->workspace, job->context);
}

static int call_box(const NppJob *job)
{
    int (*box)(DeviceAddress, int, NppSize, NppPoint, DeviceAddress, int, NppSize, NppSize mask, NppPoint anchor, int,
               NppContext) = job->function;
    return box(job->inputs[0], job->pitch, as_one_plane(job), (NppPoint){0, 0}, job->output, job->pitch,
               as_one_plane(job), (NppSize){5, 5}, (NppPoint){2, 2}, NPP_BORDER_REPLICATE, job->context);
}

static int call_gaussian(const NppJob *job)
{
    static bool has_weights;
    if (!has_weights) {
        float weights[GAUSSIAN_TAPS];
        for (int i = 0; i < GAUSSIAN_TAPS; i++) {
            const double x = (i - (GAUSSIAN_TAPS - 1) / 2.0) / GAUSSIAN_SIGMA;
            weights[i] = (float)(exp(-x * x / 2) / (GAUSSIAN_SIGMA * sqrt(2 * M_PI)));
        }
        has_weights = !driver.cuMemcpyHtoDAsync(job->workspace, weights, sizeof(weights), job->context.stream);
    }
    int (*gaussian)(DeviceAddress, int, NppSize, NppPoint, DeviceAddress, int, NppSize, int taps, DeviceAddress weights,
                    int, NppContext) = job->function;
    return gaussian(job->inputs[0], job->pitch, as_one_plane(job), (NppPoint){0, 0}, job->output, job->pitch,
                    as_one_plane(job), GAUSSIAN_TAPS, job->workspace, NPP_BORDER_REPLICATE, job->context);
}

static double npp_unsharp(const Setup *setup)
{
    return time_npp(setup, "nppif", "nppiFilterUnsharpBorder_8u_C1R_Ctx", call_unsharp);
}

static double npp_box(const Setup *setup)
{
    return time_npp(setup, "nppif", "nppiFilterBoxBorder_8u_C1R_Ctx", call_box);
}

static double npp_gaussian(const Setup *setup)
{
    return time_npp(setup, "nppif", "nppiFilterGaussAdvancedBorder_8u_C1R_Ctx", call_gaussian);
}

BENCH_CASES({"unsharp", "nv12", "unsharp_cuvf", .must_floor = 2.5, .must_peer = 1, .cpu_twin = "unsharp",
             .time_peer = npp_unsharp},
            {"cas", "nv12", "cas_cuvf", .must_floor = 2.5, .cpu_twin = "cas"},
            {"gblur", "nv12", "gblur_cuvf=4", .must_floor = 5, .must_peer = 1, .cpu_twin = "gblur=4",
             .vulkan_peer = "gblur_vulkan=sigma=4:size=25", .time_peer = npp_gaussian},
            ANY_BLUR("gblur-6", "nv12", "gblur_cuvf=6"), ANY_BLUR("gblur-10", "nv12", "gblur_cuvf=10"),
            ANY_BLUR("gblur-20", "nv12", "gblur_cuvf=20:steps=6"), ANY_BLUR("gblur-32", "nv12", "gblur_cuvf=32"),
            ANY_BLUR("gblur-128", "nv12", "gblur_cuvf=128"), ANY_BLUR("gblur-1024", "nv12", "gblur_cuvf=1024"),
            ANY_BLUR("gblur-across", "nv12", "gblur_cuvf=50:sigmaV=0"),
            ANY_BLUR("gblur-unequal", "nv12", "gblur_cuvf=3:sigmaV=100"),
            ANY_BLUR("gblur-20-yuv420p", "yuv420p", "gblur_cuvf=20"), ANY_BLUR("gblur-6-p010", "p010", "gblur_cuvf=6"),
            ANY_BLUR("gblur-32-p010", "p010", "gblur_cuvf=32"), ANY_BLUR("gblur-32-p016", "p016", "gblur_cuvf=32"),
            {"boxblur", "nv12", "boxblur_cuvf=2:1", .must_peer = 1, .cpu_twin = "boxblur=2:1",
             .vulkan_peer = "avgblur_vulkan=2:2", .time_peer = npp_box},
            ANY_BLUR("boxblur-2", "nv12", "boxblur_cuvf=2"), ANY_BLUR("boxblur-10", "nv12", "boxblur_cuvf=10"),
            ANY_BLUR("boxblur-20", "nv12", "boxblur_cuvf=20"), ANY_BLUR("boxblur-100", "nv12", "boxblur_cuvf=100"),
            ANY_BLUR("boxblur-500", "nv12", "boxblur_cuvf=500"), ANY_BLUR("boxblur-4096", "nv12", "boxblur_cuvf=4096"),
            ANY_BLUR("boxblur-20x1", "nv12", "boxblur_cuvf=20:1"),
            ANY_BLUR("boxblur-500x1", "nv12", "boxblur_cuvf=500:1"),
            ANY_BLUR("boxblur-5x3", "nv12", "boxblur_cuvf=5:3"), ANY_BLUR("boxblur-20x3", "nv12", "boxblur_cuvf=20:3"),
            ANY_BLUR("boxblur-500x3", "nv12", "boxblur_cuvf=500:3"),
            ANY_BLUR("boxblur-50x10", "nv12", "boxblur_cuvf=50:10"),
            ANY_BLUR("boxblur-20-yuv420p", "yuv420p", "boxblur_cuvf=20"),
            ANY_BLUR("boxblur-20-p010", "p010", "boxblur_cuvf=20"),
            ANY_BLUR("boxblur-10x3-p010", "p010", "boxblur_cuvf=10:3"),
            {"boxblur-upright", "yuv420p", "boxblur_cuvf=20", .must_floor = 6, .cpu_twin = "boxblur=20", .width = 1080,
             .height = 1920},
            {"deband", "nv12", "deband_cuvf", .must_floor = 5, .cpu_twin = "deband",
             .vulkan_peer = "libplacebo=deband=1:deband_grain=0"},
            {"nlmeans", "nv12", "nlmeans_cuvf", .must_peer = 2, .must_microseconds = 1e6 / 200, .cpu_twin = "nlmeans",
             .vulkan_peer = "nlmeans_vulkan"},
            {"atadenoise", "nv12", "atadenoise_cuvf", .must_floor = 2, .cpu_twin = "atadenoise", .frames_read = 9,
             .frames_written = 1},
            {"hqdn3d", "nv12", "hqdn3d_cuvf", .must_twin = 30, .cpu_twin = "hqdn3d"},
            {"hqdn3d-p010", "p010", "hqdn3d_cuvf"}, {"hqdn3d-p016", "p016", "hqdn3d_cuvf"},
            {"smartblur", "nv12", "smartblur_cuvf=1.5:-0.35:-3", .cpu_twin = "smartblur=1.5:-0.35:-3"},
            {"smartblur-5", "nv12", "smartblur_cuvf=5:1:8"},
            {"convolution", "nv12", "convolution_cuvf=" THREE_PLANES(SHARPEN), .must_floor = 1.8,
             .cpu_twin = "convolution=" THREE_PLANES(SHARPEN)},
            {"convolution-5x5", "nv12", "convolution_cuvf=" THREE_PLANES(BINOMIAL_5X5)},
            {"convolution-p010", "p010", "convolution_cuvf=" THREE_PLANES(SHARPEN)}, {"cas-p010", "p010", "cas_cuvf"},
            {"gblur-p010", "p010", "gblur_cuvf=4"})
