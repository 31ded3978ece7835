/* Which kernels a pass comes to. */
#include "tests/support/graph.h"
#include "tests/support/pass_rig.h"

static const char *kernels_for(const char *from, const char *to, int width, Orientation orientation)
{
    const AVFrame *in = to_gpu(new_frame(from, 128, 128));
    const AVFrame *out = to_gpu(new_frame(to, width, width));
    const Pass pass = {video_of_frame(in), video_of_frame(out), .orientation = orientation, .kernel = RESAMPLE_BICUBIC};
    const GpuPicture pictures[] = {gpu_picture_of(in), gpu_picture_of(out)};
    PassRig *rig = new_pass_rig();
    CHECK_OK(gpu_begin(&rig->stream));
    CHECK_OK(gpu_end(&rig->stream, pass_plan(&rig->runner, &rig->plan, &pass, &pictures[0], &pictures[1])));
    const char *names = "";
    for (int i = 0; i < rig->plan.count; i++)
        names = text("%s%s%s", names, i ? " " : "", rig->plan.at[i].kernel->name);
    return names;
}

TEST(each_job_takes_its_kernels)
{
    static const struct {
        const char *from, *to;
        int width;
        Orientation orientation;
        const char *kernels;
    } cases[] = {{"nv12", "nv12", 128, MIRROR_X, "move"},
                 {"p010", "nv12", 128, 0, "convert"},
                 {"p010", "nv12", 64, 0, "halve_16"},
                 {"nv12", "p016", 50, 0, "resample_8"},
                 {"nv12", "nv12", 64, TRANSPOSE, "halve_8 turn"},
                 {"nv12", "bgr0", 128, 0, "to_rgb_420"},
                 {"yuv444p", "bgr0", 50, 0, "resample_matrix_small colour_444"}};
    EACH(c, cases) {
        const char *kernels = kernels_for(c->from, c->to, c->width, c->orientation);
        if (strcmp(kernels, c->kernels) != 0)
            FAIL("%s to %d %s takes '%s', not '%s'", c->from, c->width, c->to, kernels, c->kernels);
    }
}
