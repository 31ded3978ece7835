#include "tools/bench/npp.h"

static int halve(const NppJob *job, int interpolation)
{
    int (*resize)(DeviceAddress, int, NppSize, NppRect, DeviceAddress, int, NppSize, NppRect, int, NppContext) =
        job->function;
    const NppSize in = as_one_plane(job);
    const NppSize out = {in.width / 2, in.height / 2};
    return resize(job->inputs[0], job->pitch, in, (NppRect){0, 0, in.width, in.height}, job->output, job->pitch, out,
                  (NppRect){0, 0, out.width, out.height}, interpolation, job->context);
}

static int call_bicubic(const NppJob *job)
{
    return halve(job, NPP_CUBIC);
}

static int call_lanczos(const NppJob *job)
{
    return halve(job, NPP_LANCZOS);
}

static int call_to_rgb(const NppJob *job)
{
    int (*convert)(const DeviceAddress *, int, DeviceAddress, int, NppSize, NppContext) = job->function;
    const DeviceAddress planes[] = {job->inputs[0], job->inputs[0] + (size_t)job->pitch * job->size.height};
    return convert(planes, job->pitch, job->output, 3 * job->pitch, job->size, job->context);
}

/* Only the output has room for four bytes a pixel, so both pictures are there. */
static int call_from_rgb(const NppJob *job)
{
    int (*convert)(DeviceAddress, int, const DeviceAddress *, const int *, NppSize, NppContext) = job->function;
    const size_t plane = (size_t)job->pitch * job->size.height;
    const DeviceAddress planes[] = {job->output + 4 * plane, job->output + 5 * plane, job->output + 6 * plane};
    const int pitches[] = {job->pitch, job->pitch / 2, job->pitch / 2};
    return convert(job->output, 4 * job->pitch, planes, pitches, job->size, job->context);
}

static double npp_bicubic(const Setup *setup)
{
    return time_npp(setup, "nppig", "nppiResize_8u_C1R_Ctx", call_bicubic);
}

static double npp_lanczos(const Setup *setup)
{
    return time_npp(setup, "nppig", "nppiResize_8u_C1R_Ctx", call_lanczos);
}

static double npp_to_rgb(const Setup *setup)
{
    return time_npp(setup, "nppicc", "nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx", call_to_rgb);
}

static double npp_from_rgb(const Setup *setup)
{
    return time_npp(setup, "nppicc", "nppiBGRToYCbCr420_709CSC_8u_AC4P3R_Ctx", call_from_rgb);
}

#define SCALE(size, algorithm) "scale_cuvf=" size ":flags=" algorithm, "scale_cuda=" size ":interp_algo=" algorithm
#define PLACEBO(size, algorithm) .vulkan_peer = "libplacebo=" size ":downscaler=" algorithm
#define HALF "w=iw/2:h=ih/2"
#define THIRD "iw/3:ih/3"
#define DOWN .must_floor = 1.8
#define ODD .width = 3839, .height = 2159
#define CONVERT(from, to)                                              \
    {                                                                  \
        from "-to-" to, from, "scale_cuvf=format=" to, .must_floor = 2 \
    }
#define UP .must_floor = 2.2

/* An exact half has a kernel of its own; the other ratios run on tensor cores. */
BENCH_CASES({"scale-bicubic", "nv12", SCALE(HALF, "bicubic"), .must_peer = 2.5, .cpu_twin = "scale=" HALF,
             PLACEBO(HALF, "catmull_rom"), .time_peer = npp_bicubic},
            {"scale-lanczos", "nv12", SCALE(HALF, "lanczos"), .must_peer = 4, PLACEBO(HALF, "lanczos"),
             .time_peer = npp_lanczos},
            {"scale-p010", "p010", SCALE(HALF, "bicubic")}, {"scale-third", "nv12", SCALE(THIRD, "bicubic"), DOWN},
            {"scale-third-p010", "p010", SCALE(THIRD, "bicubic"), DOWN},
            {"scale-third-yuv420p", "yuv420p", SCALE(THIRD, "bicubic"), DOWN},
            {"scale-third-to-planar", "nv12", "scale_cuvf=" THIRD ":format=yuv420p", DOWN},
            {"scale-third-from-planar", "yuv420p", "scale_cuvf=" THIRD ":format=nv12", DOWN},
            {"scale-third-lanczos", "nv12", SCALE(THIRD, "lanczos"), DOWN},
            {"scale-two-thirds", "nv12", SCALE("iw*2/3:ih*2/3", "bicubic"), DOWN},
            {"scale-nine-tenths", "nv12", SCALE("iw*0.9:ih*0.9", "bicubic"), DOWN},
            /* The kernel that --auto gives `scale`. */
            {"scale-four-ninths", "yuv420p", "scale_cuvf=-2:ih*4/9:interp_algo=bicubic_sharp", DOWN},
            {"scale-thumbnail", "nv12", SCALE("426:240", "bicubic"), DOWN},
            {"scale-icon", "nv12", SCALE("160:90", "bicubic"), DOWN},
            {"scale-up", "nv12", SCALE("iw*2:ih*2", "bicubic"), UP, .columns = 2, .rows = 2},
            {"scale-up-p010", "p010", SCALE("iw*2:ih*2", "bicubic"), UP, .columns = 2, .rows = 2},
            {"scale-up-by-half", "yuv420p", SCALE("iw*1.5:ih*1.5", "bicubic"), UP, .width = 2560, .height = 1440},
            {"scale-gauss", "nv12", "scale_cuvf=" THIRD ":flags=gauss", .cpu_twin = "scale=" THIRD ":flags=gauss"},
            {"zscale-half", "nv12", "zscale_cuvf=" HALF},
            {"zscale-primaries", "nv12", "zscale_cuvf=pin=709:tin=709:p=2020:m=2020_ncl", .must_floor = 3.5},
            {"zscale-pq-to-linear", "p010", "zscale_cuvf=tin=smpte2084:t=linear:format=nv12", .must_floor = 3.5},
            {"p010-to-nv12", "p010", "scale_cuvf=format=nv12", "scale_cuda=format=nv12", .must_floor = 1.4},
            {"nv12-to-yuv420p", "nv12", "scale_cuvf=format=yuv420p"},
            {"yuv420p-to-nv12", "yuv420p", "scale_cuvf=format=nv12"},
            {"nv12-to-rgb0", "nv12", "scale_cuvf=format=rgb0", .vulkan_peer = "libplacebo=format=rgb0",
             .time_peer = npp_to_rgb, .must_floor = 2},
            {"rgb0-to-nv12", "rgb0", "scale_cuvf=format=nv12", .vulkan_peer = "libplacebo=format=nv12:colorspace=bt709",
             .time_peer = npp_from_rgb, .must_floor = 2},
            CONVERT("yuv420p", "rgb0"), CONVERT("rgb0", "yuv420p"), CONVERT("yuv420p10", "rgb0"),
            CONVERT("rgb0", "yuv420p10"), CONVERT("yuva420p", "rgba"), CONVERT("rgba", "yuva420p"),
            CONVERT("yuv422p", "rgb0"), CONVERT("rgb0", "yuv422p"), CONVERT("yuv444p", "rgb0"),
            CONVERT("rgb0", "yuv444p"), {"odd-to-rgb0", "yuv420p", "scale_cuvf=format=rgb0", .must_floor = 2, ODD},
            {"odd-from-rgb0", "rgb0", "scale_cuvf=format=yuv420p", .must_floor = 2, ODD}, CONVERT("gbrp", "nv12"),
            CONVERT("gbrp10", "p010"), CONVERT("uyvy422", "rgb0"), CONVERT("yuv411p", "rgb0"),
            {"fields-to-rgb0", "nv12", "scale_cuvf=format=rgb0:interl=1", .must_floor = 2},
            {"fields-from-rgb0", "rgb0", "scale_cuvf=format=nv12:interl=1", .must_floor = 2},
            {"bars-to-rgb0", "nv12", "scale_cuvf=format=rgb0,pad_cuvf=iw:ih+240:0:120", .must_floor = 2},
            {"lanczos-to-rgb0", "nv12", "scale_cuvf=format=rgb0:flags=lanczos", .must_floor = 2},
            {"lanczos-from-rgb0", "rgb0", "scale_cuvf=format=nv12:flags=lanczos", .must_floor = 2},
            {"spline64-to-rgb0", "nv12", "scale_cuvf=format=rgb0:interp_algo=spline64", .must_floor = 2},
            {"lanczos-from-gbrp10", "gbrp10", "scale_cuvf=format=p010:flags=lanczos", .must_floor = 2})
