#include "tools/bench/npp.h"

static int compare(const NppJob *job, NppSize size)
{
    int (*function)(DeviceAddress, int, DeviceAddress, int, NppSize, DeviceAddress, DeviceAddress, NppContext) =
        job->function;
    return function(job->inputs[0], job->pitch, job->inputs[1], job->pitch, size, job->output, job->workspace,
                    job->context);
}

static int compare_frames(const NppJob *job)
{
    return compare(job, as_one_plane(job));
}

static int compare_luma(const NppJob *job)
{
    return compare(job, job->size);
}

static int count_black(const NppJob *job)
{
    int (*function)(DeviceAddress, int, NppSize, DeviceAddress, uint8_t, uint8_t, DeviceAddress, NppContext) =
        job->function;
    return function(job->inputs[0], job->pitch, job->size, job->output, 0, 37, job->workspace, job->context);
}

static double npp_squared_error(const Setup *setup)
{
    return time_npp(setup, "nppist", "nppiMSE_8u_C1R_Ctx", compare_frames);
}

static double npp_luma_difference(const Setup *setup)
{
    return time_npp(setup, "nppist", "nppiNormDiff_L1_8u_C1R_Ctx", compare_luma);
}

static double npp_difference(const Setup *setup)
{
    return time_npp(setup, "nppist", "nppiNormDiff_L1_8u_C1R_Ctx", compare_frames);
}

static double npp_black_count(const Setup *setup)
{
    return time_npp(setup, "nppist", "nppiCountInRange_8u_C1R_Ctx", count_black);
}

#define AT_60_FPS "settb=1/60,setpts=N,fps=60,"
/* Both pictures, and the 2x2 sums of luma: those of earlier frames are read, and this one's are written. */
#define XPSNR_TRAFFIC(earlier) .frames_read = 2 + (earlier)*LUMA / 2, .frames_written = LUMA / 2

/* By default each frame waits for its numbers, so the time includes the trip to the GPU and back, and has no target
 * in floors. NPP's calls are queued with no wait at all, which is what the async rows come closest to. Its SSIM has
 * another window. */
BENCH_CASES({"psnr", "nv12", SCORED("psnr_cuvf"), .cpu_twin = SCORED("psnr"), .frames_read = 2},
            {"psnr-async", "nv12", SCORED("psnr_cuvf=async_depth=3"), .must_floor = 2, .must_peer = 1,
             .time_peer = npp_squared_error, .frames_read = 2},
            {"psnr-async-p010", "p010", SCORED("psnr_cuvf=async_depth=3"), .frames_read = 2},
            {"ssim", "nv12", SCORED("ssim_cuvf"), .cpu_twin = SCORED("ssim"), .frames_read = 2},
            {"ssim-async", "nv12", SCORED("ssim_cuvf=async_depth=3"), .must_floor = 4, .frames_read = 2},
            {"ssim-async-p010", "p010", SCORED("ssim_cuvf=async_depth=3"), .frames_read = 2},
            {"xpsnr", "nv12", SCORED("xpsnr_cuvf"), .cpu_twin = SCORED("xpsnr"), XPSNR_TRAFFIC(1)},
            {"xpsnr-60fps", "nv12", AT_60_FPS SCORED("xpsnr_cuvf"), XPSNR_TRAFFIC(2)},
            {"xpsnr-async", "nv12", SCORED("xpsnr_cuvf=async_depth=3"), .must_floor = 2.5, XPSNR_TRAFFIC(1)},
            {"xpsnr-async-p010", "p010", SCORED("xpsnr_cuvf=async_depth=3"), XPSNR_TRAFFIC(1)},
            {"cropdetect", "nv12", "cropdetect_cuvf", .cpu_twin = "cropdetect", .frames_read = LUMA},
            {"cropdetect-async", "nv12", "cropdetect_cuvf=async_depth=3", .must_floor = 2, .frames_read = LUMA},
            {"scdet", "nv12", "scdet_cuvf", .must_peer = 1, .cpu_twin = "scdet", .vulkan_peer = "scdet_vulkan",
             .frames_read = 2 * LUMA},
            {"scdet-async", "nv12", "scdet_cuvf=async_depth=3", .must_floor = 2, .must_peer = 1,
             .time_peer = npp_luma_difference, .frames_read = 2 * LUMA},
            {"blackdetect", "nv12", "blackdetect_cuvf", .must_peer = 1, .cpu_twin = "blackdetect",
             .vulkan_peer = "blackdetect_vulkan", .frames_read = LUMA},
            {"blackdetect-async", "nv12", "blackdetect_cuvf=async_depth=3", .must_floor = 2, .must_peer = 1,
             .time_peer = npp_black_count, .frames_read = LUMA},
            {"freezedetect", "nv12", "freezedetect_cuvf", .cpu_twin = "freezedetect", .frames_read = 2},
            {"freezedetect-async", "nv12", "freezedetect_cuvf=async_depth=3", .must_floor = 2, .must_peer = 1,
             .time_peer = npp_difference, .frames_read = 2})
