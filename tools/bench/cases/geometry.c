#include <libavutil/macros.h>

#include "tools/bench/npp.h"

enum { NPP_HORIZONTAL_AXIS, NPP_VERTICAL_AXIS };

static int mirror(const NppJob *job, int axis)
{
    int (*function)(DeviceAddress, int, DeviceAddress, int, NppSize, int, NppContext) = job->function;
    return function(job->inputs[0], job->pitch, job->output, job->pitch, as_one_plane(job), axis, job->context);
}

static int call_hflip(const NppJob *job)
{
    return mirror(job, NPP_VERTICAL_AXIS);
}

static int call_vflip(const NppJob *job)
{
    return mirror(job, NPP_HORIZONTAL_AXIS);
}

static int call_transpose(const NppJob *job)
{
    int (*function)(DeviceAddress, int, DeviceAddress, int, NppSize, NppContext) = job->function;
    const NppSize size = as_one_plane(job);
    return function(job->inputs[0], job->pitch, job->output, FFALIGN(size.height, 512), size, job->context);
}

static double npp_hflip(const Setup *setup)
{
    return time_npp(setup, "nppig", "nppiMirror_8u_C1R_Ctx", call_hflip);
}

static double npp_vflip(const Setup *setup)
{
    return time_npp(setup, "nppig", "nppiMirror_8u_C1R_Ctx", call_vflip);
}

static double npp_transpose(const Setup *setup)
{
    return time_npp(setup, "nppidei", "nppiTranspose_8u_C1R_Ctx", call_transpose);
}

/* The area starts at a byte that is no multiple of 4, and only its own bytes count for the floor. */
#define CROP "crop_cuvf=iw*7/8:ih*7/8:iw/16+1:ih/16:exact=1"
#define CROP_FLOOR .must_floor = 1.4, .frames_read = 49.0 / 64, .frames_written = 49.0 / 64
#define PAD "iw*16/15:ih*16/15:iw/32+2:ih/30"

BENCH_CASES({"crop", "nv12", CROP, CROP_FLOOR}, {"crop-p010", "p010", CROP, CROP_FLOOR},
            {"pad", "nv12", "pad_cuvf=" PAD, "pad_cuda=" PAD, .must_floor = 1.4},
            {"pad-p010", "p010", "pad_cuvf=" PAD, .must_floor = 1.4},
            {"hflip", "nv12", "hflip_cuvf", .must_floor = 1.4, .must_host = 7, .vulkan_peer = "hflip_vulkan",
             .time_peer = npp_hflip},
            {"hflip-p010", "p010", "hflip_cuvf", .must_floor = 1.4},
            {"vflip", "nv12", "vflip_cuvf", .must_floor = 1.4, .vulkan_peer = "vflip_vulkan", .time_peer = npp_vflip},
            {"vflip-p010", "p010", "vflip_cuvf", .must_floor = 1.4},
            {"transpose", "nv12", "transpose_cuvf=clock", "transpose_cuda=clock", .must_floor = 1.8, .must_peer = 2,
             .vulkan_peer = "transpose_vulkan=clock", .time_peer = npp_transpose},
            {"transpose-p010", "p010", "transpose_cuvf=clock", "transpose_cuda=clock", .must_floor = 1.8,
             .must_peer = 2})
