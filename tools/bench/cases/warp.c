#include <math.h>

#include "tools/bench/npp.h"

#define ANGLE 0.1

/* NPP leaves alone what the input does not cover, where ours fills it. Its matrices go from input to output. */
static int call_warp(const NppJob *job, const double (*matrix)[3])
{
    int (*function)(DeviceAddress, NppSize, int, NppRect, DeviceAddress, int, NppRect, const double(*)[3], int,
                    NppContext) = job->function;
    const NppSize size = as_one_plane(job);
    const NppRect whole = {0, 0, size.width, size.height};
    return function(job->inputs[0], size, job->pitch, whole, job->output, job->pitch, whole, matrix, NPP_LINEAR,
                    job->context);
}

static int call_affine(const NppJob *job)
{
    const double x = as_one_plane(job).width / 2.0;
    const double y = as_one_plane(job).height / 2.0;
    const double c = cos(ANGLE);
    const double s = sin(ANGLE);
    return call_warp(job, (const double[][3]){{c, -s, x - c * x + s * y}, {s, c, y - s * x - c * y}});
}

/* Like KEYSTONE, it widens the top by a quarter. */
static int call_perspective(const NppJob *job)
{
    const double width = as_one_plane(job).width;
    const double height = as_one_plane(job).height;
    return call_warp(job,
                     (const double[][3]){{1.25, width / height / 8, -width / 8}, {0, 1.25, 0}, {0, 0.25 / height, 1}});
}

static double npp_affine(const Setup *setup)
{
    return time_npp(setup, "nppig", "nppiWarpAffine_8u_C1R_Ctx", call_affine);
}

static double npp_perspective(const Setup *setup)
{
    return time_npp(setup, "nppig", "nppiWarpPerspective_8u_C1R_Ctx", call_perspective);
}

#define TARGET .must_floor = 2.5
#define KEYSTONE "W/10:0:W*0.9:0:0:H:W:H"
#define LENS "k1=-0.15:i=bilinear"
#define VIEW "e:flat:ih_fov=360:iv_fov=180:yaw=30:pitch=10"
#define DEWARP "fisheye:e:ih_fov=190:iv_fov=190:h_fov=180:v_fov=180:w=3840:h=2160"
#define LEVELLED "e:e:ih_fov=360:iv_fov=180:h_fov=360:v_fov=180:yaw=30:pitch=10"
#define ZOOM "z=1.5+sin(on/50)/4:x=iw/2-iw/zoom/2:y=ih/2-ih/zoom/2:d=1"
/* The stock filters never average. */
#define V360(options) "v360_cuvf=" options ":antialias=0", .vulkan_peer = "v360_vulkan=" options, .must_peer = 1, TARGET

BENCH_CASES({"rotate", "nv12", "rotate_cuvf=0.1", TARGET, .must_peer = 1, .time_peer = npp_affine,
             .cpu_twin = "rotate=0.1"},
            {"rotate-45", "nv12", "rotate_cuvf=PI/4", TARGET}, {"rotate-animated", "nv12", "rotate_cuvf=n/50", TARGET},
            {"perspective", "nv12", "perspective_cuvf=" KEYSTONE, TARGET, .must_peer = 1, .time_peer = npp_perspective,
             .cpu_twin = "perspective=" KEYSTONE},
            {"lenscorrection", "nv12", "lenscorrection_cuvf=" LENS, TARGET, .cpu_twin = "lenscorrection=" LENS},
            {"zoompan-bilinear", "nv12", "zoompan_cuvf=" ZOOM ":s=3840x2160:interp_algo=bilinear", TARGET},
            {"v360-view", "nv12", V360(VIEW), .cpu_twin = "v360=" VIEW}, {"v360-dewarp", "nv12", V360(DEWARP)},
            {"v360-levelled", "nv12", V360(LEVELLED)}, {"rotate-p010", "p010", "rotate_cuvf=0.1"},
            {"lenscorrection-p010", "p010", "lenscorrection_cuvf=" LENS}, {"v360-view-p010", "p010", "v360_cuvf=" VIEW},
            {"rotate-bicubic", "nv12", "rotate_cuvf=0.1:interp_algo=bicubic"},
            {"v360-view-lanczos", "nv12", "v360_cuvf=" VIEW ":interp=lanczos"},
            {"v360-cube", "nv12", "v360_cuvf=e:c3x2:antialias=0"}, {"v360-cube-shrinking", "nv12", "v360_cuvf=e:c3x2"},
            {"perspective-shrinking", "nv12", "perspective_cuvf=W*0.4:0:W*0.6:0:0:H:W:H:sense=destination"},
            {"zoompan-shrinking", "nv12", "zoompan_cuvf=" ZOOM ":s=1920x1080",
             .cpu_twin = "zoompan=" ZOOM ":s=1920x1080"})
