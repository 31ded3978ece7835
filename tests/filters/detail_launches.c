/* A display's watchdog ends a launch that takes seconds, so long work is split. */
#include <math.h>

#include "engine/detail/plan.h"
#include "tests/reference/detail.h"
#include "tests/support/graph.h"
#include "tests/support/probe_rig.h"

DECLARE_GPU_KERNEL(nlmeans);

#define TILE_COLUMNS 2

static long launches_for(const char *description, AVFrame *in, AVFrame **out)
{
    AVFrame *frame = to_gpu(in);
    const long before = emulator_count("cuLaunchKernel");
    *out = filtered(description, frame);
    return emulator_count("cuLaunchKernel") - before;
}

TEST(only_a_long_nlmeans_is_split)
{
    AVFrame *out;
    CHECK_EQUAL(launches_for("nlmeans_cuvf", scene_frame("nv12", 250, 70, 1), &out), 1);
    /* Four rows of four blocks, of which the emulator's two multiprocessors get twelve at a time. */
    AVFrame *tall = scene_frame("bgr0", 1, 3 * NLMEANS_ROWS + 1, 1);
    CHECK_EQUAL(launches_for("nlmeans_cuvf=s=3:p=1:r=99:rc=1", tall, &out), 2);
    CHECK_FRAMES(out, reference_nlmeans(tall, &(NlmeansOptions){3, {1, 1}, {99, 1}}), 1);
}

/* nlmeans_cuvf=s=9:p=3:r=3 in narrow tiles, each of which claims to be very slow. */
static int plan_slow_tiles(void *state, const DetailPlane *plane, Treatment *treatment)
{
    (void)state, (void)plane;
    DetailStep *step = detail_add_step(treatment, &GPU_KERNEL(nlmeans), TILE_COLUMNS, NLMEANS_ROWS);
    step->by_channel = true;
    step->block_cost = DETAIL_LAUNCH_COST;
    step->settings.nlmeans = (NlmeansSettings){1, 1, (float)(sqrt(M_LOG2E) / 90)};
    return 0;
}

TEST(pieces_across_and_down_make_the_whole_picture)
{
    ProbeRig *rig = new_probe_rig();
    int multiprocessors;
    CHECK_OK(gpu_device_multiprocessors(&multiprocessors, NULL));
    AVFrame *in = scene_frame("nv12", 5 * multiprocessors * TILE_COLUMNS + 1, 2 * NLMEANS_ROWS + 3, 1);
    AVFrame *target = to_device(rig->device, flat_frame("nv12", in->width, in->height, 0, 0, 0));
    const GpuPicture from = gpu_picture_of(to_device(rig->device, in)), to = gpu_picture_of(target);
    const Video video = video_of_frame(in);

    DetailPlan plan = {0};
    CHECK_OK(detail_plan_make(&plan, &video, plan_slow_tiles, NULL));
    CHECK_OK(gpu_begin(&rig->stream));
    const int status = gpu_end(&rig->stream, detail_plan_run(&plan, &rig->stream, &from, &to, &(FrameWindow){0}));
    detail_plan_free(&plan, &rig->stream);
    CHECK_OK(status);
    CHECK_FRAMES(to_host(target), reference_nlmeans(in, &(NlmeansOptions){9, {3, 3}, {3, 3}}), 1);
}
