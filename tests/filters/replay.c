/* Launches that are made again for later frames, held against those that are planned afresh. */
#include <string.h>

#include <libavutil/mastering_display_metadata.h>

#include "engine/gpu_filter.h"
#include "plugin/descriptor.h"
#include "tests/support/graph.h"
#include "tests/support/pass_rig.h"

#define FRAMES 20

/* Every frame has its own samples and address. If it `varies`, every fourth differs from the three before in
 * something more: layout, range, fields, crop fields or peak. */
static AVFrame *input_at(const char *format, int index, bool varies)
{
    AVFrame *frame = scene_frame(format, 64, 48, index + 1);
    if (frame_depth(frame) > 8)
        tag_hdr(frame, AVCOL_TRC_SMPTE2084);
    else
        tag_sdr(frame, AVCOL_SPC_BT709, varies && index == 7 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
    if (varies && index == 11)
        mark_interlaced(frame);
    frame = varies && index == 3 ? to_gpu_unaligned(frame) : to_gpu(frame);
    if (varies && index / 4 == 3)
        *(index == 15 ? &frame->crop_right : &frame->crop_left) = 4;
    if (varies && index == 19)
        av_content_light_metadata_create_side_data(frame)->MaxCLL = 400;
    return frame;
}

static const char *const graphs[][2] = {
    {"nv12", "hflip_cuvf"},
    {"yuv420p", "crop_cuvf=50:30:6:2,transpose_cuvf,pad_cuvf=64:64:8:4:red"},
    {"nv12", "eq_cuvf=1.2:gamma=1.4"},
    {"p010", "tonemap_cuvf"},
    {"yuv420p", "scale_cuvf=40:26:format=rgb0,vflip_cuvf"},
    {"p010", "crop_cuvf=56:48,scale_cuvf=28:24,tonemap_cuvf,lut3d_cuvf=%s,eq_cuvf=1.1,pad_cuvf=64:24:32"},
    {"nv12", "split[a][b];[b]negate_cuvf[c];[a][c]hstack_cuvf"},
    {"nv12", "split=3[a][b][c];[b]hflip_cuvf[d];[c]scale_cuvf=format=p010[e];"
             "[a][d][e]xstack_cuvf=grid=3x1:grid_tile_size=30x20"},
};

static const char *with_table(const char *filters)
{
    const char *place = strstr(filters, "%s");
    return place ? text("%.*s%s%s", (int)(place - filters), filters, source_path("samples/luts/warm.cube"), place + 2)
                 : filters;
}

TEST(later_frames_are_those_of_a_new_graph)
{
    EACH(graph, graphs) {
        const size_t mark = resource_mark();
        const char *filters = with_table((*graph)[1]);
        AVFrame *inputs[FRAMES];
        for (int i = 0; i < FRAMES; i++)
            inputs[i] = input_at((*graph)[0], i, true);
        const Frames *outputs = filtered_frames(filters, inputs, 1, FRAMES);
        for (int i = 0; i < FRAMES; i++) {
            trying("%s, frame %d", filters, i);
            Graph *fresh = opened_graph(filters, inputs);
            CHECK_FRAMES(to_host(outputs->at[i]), to_host(outputs_for(fresh, &inputs[i], 1, 1)->at[0]), 0);
        }
        release_since(mark);
    }
}

TEST(steady_passes_are_not_planned_again)
{
    for (size_t n = 0; n < FF_ARRAY_ELEMS(graphs) && !strstr(graphs[n][1], "stack"); n++) {
        trying("%s", graphs[n][1]);
        AVFrame *first = input_at(graphs[n][0], 0, false);
        Graph *graph = opened_graph(with_table(graphs[n][1]), &first);
        const GpuFilter *last = (GpuFilter *)our_filter(graph->sinks[0]->inputs[0]->src);
        for (int i = 0; i < 4; i++) {
            next_output(graph, input_at(graphs[n][0], i, false));
            CHECK_EQUAL(last->runner.replay.state, i ? REPLAY_READY : REPLAY_SEEN);
        }
    }
}

typedef struct Flip {
    ReplayJob job;
    PassRig *rig;
    Replay replay;
    Pass pass;
    bool alternates;
    int plans;
} Flip;

static void free_replay(void *replay)
{
    replay_free(replay);
}

static int plan_flip(const ReplayJob *job, const GpuPicture *pictures, LaunchPlan *plan, Recording *recording)
{
    (void)recording;
    Flip *flip = (Flip *)job;
    flip->pass.orientation = flip->alternates && flip->plans % 2 ? MIRROR_Y : MIRROR_X;
    flip->plans++;
    return pass_plan(&flip->rig->runner, plan, &flip->pass, &pictures[0], &pictures[1]);
}

static int plans_for_five_frames(bool alternates)
{
    Flip *flip = scratch(sizeof(*flip));
    flip->alternates = alternates;
    flip->rig = new_pass_rig();
    at_test_end(free_replay, &flip->replay);
    GpuStream *stream = &flip->rig->stream;
    for (int i = 0; i < 5; i++) {
        const AVFrame *in = input_at("nv12", i, false);
        const GpuPicture pictures[] = {gpu_picture_of(in), gpu_picture_of(input_at("nv12", i, false))};
        const Video video = video_of_frame(in);
        pass_start(&flip->pass, &video);
        flip->job = (ReplayJob){plan_flip, pictures, 2, true};
        CHECK_OK(gpu_begin(stream));
        CHECK_OK(gpu_end(stream, replay_run(&flip->replay, stream, &flip->job)));
    }
    return flip->plans;
}

TEST(a_plan_that_differs_in_more_than_addresses_is_made_for_every_frame)
{
    CHECK_EQUAL(plans_for_five_frames(false), 2 + 1);
    CHECK_EQUAL(plans_for_five_frames(true), 5 + 1);
}
