#include <libavutil/lfg.h>

#include "tests/reference/detail.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

/* It holds no frame of its input. */
EXAMPLES({"atadenoise_cuvf"})

static const AtadenoiseOptions defaults = {9, 7, false, {0.02, 0.02, 0.02}, {0.04, 0.04, 0.04}};

/* A still scene under grain that is about as large as the default limits, and more in some columns. */
static Frames *grainy(const char *format, int width, int height, int count)
{
    Frames *frames = scratch(sizeof(*frames));
    AVLFG random;
    av_lfg_init(&random, 1);
    for (; frames->count < count; frames->count++) {
        AVFrame *frame = frames->at[frames->count] = scene_frame(format, width, height, 1);
        for (int c = 0; c < component_count(frame); c++) {
            EACH_SAMPLE(frame, c, x, y) {
                const unsigned grain = av_lfg_get(&random) % ((2 + x % 7) << (frame_depth(frame) - 8));
                set_sample(frame, c, x, y, sample(frame, c, x, y) + (int)grain);
            }
        }
    }
    return frames;
}

static Frames *run(const char *description, const Frames *in, bool on_gpu)
{
    CHECK(in->at[0]);
    trying("%s on %d frames of %s", description, in->count, av_get_pix_fmt_name(in->at[0]->format));
    Frames sent = *in;
    for (int n = 0; on_gpu && n < in->count; n++)
        sent.at[n] = to_gpu(in->at[n]);
    Frames *out = filtered_frames(description, sent.at, 1, sent.count);
    for (int n = 0; n < out->count; n++)
        CHECK_EQUAL(out->at[n]->pts, n);
    return all_to_host(out);
}

static void check_run(const char *options, const Frames *in, const AtadenoiseOptions *expected)
{
    const Frames *out = run(text("atadenoise_cuvf=%s", options), in, true);
    const bool exact = frame_depth(in->at[0]) <= 10 && expected->sigmas[0] == 0;
    for (int n = 0; n < in->count; n++)
        CHECK_FRAMES(out->at[n], reference_atadenoise(in->at, in->count, n, expected), !exact);
}

TEST(every_format_matches_the_reference)
{
    for (int i = 0; native_format(i); i++) {
        const size_t mark = resource_mark();
        const Frames *in = grainy(native_format(i), 15, 5, 11);
        check_run("s=9", in, &defaults);
        check_run("0.03:0.1:0.01:0.5:0.3:0.02:7:13:s:0.8:2:0.3", in,
                  &(AtadenoiseOptions){7, 13, true, {0.03, 0.01, 0.3}, {0.1, 0.5, 0.02}, {0.8, 2, 0.3}});
        release_since(mark);
    }
    check_run("s=9", grainy("nv12", 263, 19, 6), &defaults);
}

TEST(every_frame_arrives_whatever_the_length_and_window)
{
    for (int count = 1; count <= 10; count++)
        check_run("s=9", grainy("nv12", 6, 2, count), &defaults);
    check_run("0b=5:1a=0:2b=0:s=128", grainy("nv12", 6, 2, 140),
              &(AtadenoiseOptions){129, 7, false, {0.02, 0, 0.02}, {5, 0.04, 0}});
}

/* The twin fills the last windows with earlier frames, and knows no p010. */
TEST(frames_equal_the_twins_until_the_end)
{
    static const char *const formats[][2] = {{"yuv420p", "nv12"}, {"yuv420p10", "p010"}};
    static const char *const options[] = {"s=9", "a=s:0a=0.03:1b=0.02:p=3"};
    EACH(format, formats) {
        EACH(option, options) {
            const Frames *twin = run(text("atadenoise=%s", *option), grainy((*format)[0], 32, 10, 14), false);
            const Frames *ours = run(text("atadenoise_cuvf=%s", *option), grainy((*format)[1], 32, 10, 14), true);
            for (int n = 0; n < 10; n++)
                CHECK_FRAMES(ours->at[n], twin->at[n], 0);
        }
    }
}

TEST(enable_and_metadata_stay_with_their_frame)
{
    const Frames *in = grainy("nv12", 14, 4, 12);
    for (int n = 0; n < in->count; n++)
        av_dict_set_int(&in->at[n]->metadata, "number", n, 0);
    const Frames *out = run("atadenoise_cuvf=enable='between(n,3,8)'", in, false);
    for (int n = 0; n < in->count; n++) {
        CHECK_FRAMES(out->at[n], n >= 3 && n <= 8 ? reference_atadenoise(in->at, in->count, n, &defaults) : in->at[n],
                     0);
        const AVDictionaryEntry *number = av_dict_get(out->at[n]->metadata, "number", NULL, 0);
        CHECK(number && !strcmp(number->value, text("%d", n)));
    }
}

TEST(a_change_of_size_or_format_ends_one_run_and_starts_another)
{
    const Frames *runs[] = {grainy("nv12", 14, 4, 7), grainy("nv12", 150, 6, 2), grainy("p010", 150, 6, 6)};
    Frames in = {0};
    EACH(part, runs) {
        for (int n = 0; n < (*part)->count; n++)
            in.at[in.count++] = (*part)->at[n];
    }
    AVFrame *const *out = run("atadenoise_cuvf", &in, true)->at;
    EACH(part, runs) {
        for (int n = 0; n < (*part)->count; n++)
            CHECK_FRAMES(*out++, reference_atadenoise((*part)->at, (*part)->count, n, &defaults), 0);
    }
}

TEST(a_command_changes_the_frames_that_are_still_to_come_out)
{
    const Frames *in = grainy("nv12", 14, 4, 8);
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "atadenoise_cuvf", in->at));
    for (int n = 0; n < in->count; n++) {
        if (n == 6)
            CHECK_OK(graph_command(graph, "atadenoise_cuvf", "p", "0"));
        CHECK_OK(graph_send(graph, 0, in->at[n]));
        CHECK_OK(graph_collect(graph, 0, &out));
    }
    CHECK(graph_command(graph, "atadenoise_cuvf", "s", "5") < 0);
    CHECK_EQUAL(out.count, 4);
    CHECK_FRAMES(to_host(out.at[1]), reference_atadenoise(in->at, in->count, 1, &defaults), 0);
    CHECK_FRAMES(to_host(out.at[2]), in->at[2], 0);
}
