/* Which frames meet, and when: against the stock filters, on streams with random timestamps. */
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/lfg.h>

#include "tests/support/graph.h"

#define MAX_STREAMS 3
#define MAX_LENGTH 9

typedef struct Stream {
    AVRational time_base;
    int length;
    int64_t pts[MAX_LENGTH];
} Stream;

typedef enum Feeding { ALL_AT_ONCE, ON_DEMAND } Feeding;

typedef struct Playback {
    Frames out;
    AVRational time_base, frame_rate;
    int sent_before[GRAPH_MAX_FRAMES]; /* input frames, for each output frame */
} Playback;

static void random_streams(Stream *streams, unsigned seed)
{
    static const AVRational time_bases[] = {{1, 25}, {1, 25}, {1, 50}, {1001, 30000}, {1, 1000}, {1, 90000}};
    AVLFG random;
    av_lfg_init(&random, seed);
    for (Stream *stream = streams; stream < streams + MAX_STREAMS; stream++) {
        stream->time_base = time_bases[av_lfg_get(&random) % FF_ARRAY_ELEMS(time_bases)];
        stream->length = (int)(av_lfg_get(&random) % (MAX_LENGTH + 1));
        int64_t fiftieths = (int64_t)(av_lfg_get(&random) % 6) - 2;
        for (int n = 0; n < stream->length; n++, fiftieths += 2 + av_lfg_get(&random) % 3)
            stream->pts[n] = av_rescale_q(fiftieths, (AVRational){1, 50}, stream->time_base);
    }
}

/* Its luma tells where it came from. */
static AVFrame *numbered_frame(int input, int n)
{
    return flat_frame("yuv420p", 8, 4, 20 + 70 * input + 7 * n, 128, 128);
}

static void feed(Graph *graph, const Stream *stream, int input, int n)
{
    AVFrame *frame = n < stream->length ? numbered_frame(input, n) : NULL;
    if (frame)
        frame->pts = stream->pts[n];
    CHECK_OK(graph_send(graph, input, frame));
}

static Playback *play(const char *description, const Stream *streams, Feeding feeding)
{
    Playback *playback = scratch(sizeof(*playback));
    Graph *graph = new_graph();
    AVFrame *first[MAX_STREAMS];
    int fed[MAX_STREAMS] = {0};
    for (int i = 0; i < MAX_STREAMS; i++) {
        graph->time_bases[i] = streams[i].time_base;
        first[i] = numbered_frame(i, 0);
    }
    CHECK_OK(graph_open(graph, description, first));
    for (int sent = 0, before = -1; sent > before;) {
        before = sent;
        for (int i = 0; i < graph->source_count; i++) {
            while (fed[i] <= streams[i].length &&
                   (feeding == ALL_AT_ONCE || av_buffersrc_get_nb_failed_requests(graph->sources[i]))) {
                feed(graph, &streams[i], i, fed[i]++);
                sent++;
            }
        }
        const int collected = playback->out.count;
        CHECK_OK(graph_collect(graph, 0, &playback->out));
        for (int n = collected; n < playback->out.count; n++)
            playback->sent_before[n] = sent;
        before = sent ? before : -1;
    }
    CHECK_EQUAL(av_buffersink_get_frame(graph->sinks[0], keep_frame(av_frame_alloc())), AVERROR_EOF);
    playback->time_base = av_buffersink_get_time_base(graph->sinks[0]);
    playback->frame_rate = av_buffersink_get_frame_rate(graph->sinks[0]);
    return playback;
}

static void check_same_playback(const Playback *ours, const Playback *twin, int tolerance)
{
    CHECK_EQUAL(ours->out.count, twin->out.count);
    CHECK(!memcmp(&ours->time_base, &twin->time_base, sizeof(AVRational)));
    CHECK(!memcmp(&ours->frame_rate, &twin->frame_rate, sizeof(AVRational)));
    for (int n = 0; n < ours->out.count; n++) {
        CHECK_EQUAL(ours->out.at[n]->pts, twin->out.at[n]->pts);
        CHECK_FRAMES(to_host(ours->out.at[n]), twin->out.at[n], tolerance);
    }
}

static void check_against_twin(const char *twin, const char *arguments, int seeds)
{
    static unsigned seed;
    for (int i = 0; i < seeds; i++) {
        const size_t mark = resource_mark();
        Stream streams[MAX_STREAMS];
        random_streams(streams, ++seed);
        const Feeding feeding = i % 2 ? ALL_AT_ONCE : ON_DEMAND;
        trying("%s=%s, seed %u, feeding %d", twin, arguments, seed, feeding);
        const Playback *ours = play(text("%s_cuvf=%s", twin, arguments), streams, feeding);
        const Playback *stock = play(text("%s=%s", twin, arguments), streams, feeding);
        check_same_playback(ours, stock, 0);
        /* No frame is asked for sooner than the twin asks for it. */
        for (int n = 0; n < ours->out.count; n++)
            CHECK_AT_MOST(ours->sent_before[n], stock->sent_before[n]);
        release_since(mark);
    }
}

TEST(stacks_pair_frames_as_their_twins_do)
{
    check_against_twin("hstack", "inputs=2", 30);
    check_against_twin("vstack", "inputs=3", 30);
    check_against_twin("hstack", "inputs=3:shortest=1", 30);
}

TEST(overlay_pairs_frames_as_its_twin_does)
{
    static const char *const cases[] = {
        "eof_action=repeat", "eof_action=pass",         "eof_action=endall", "shortest=1",
        "repeatlast=0",      "repeatlast=0:shortest=1", "enable='lt(n,3)'",  "repeatlast=0:eof_action=endall"};
    /* Before FFmpeg 7.1, the twin's enable= also counts the overlay's frames. */
    EACH(arguments, cases) {
        if (avfilter_version() >= AV_VERSION_INT(10, 4, 0) || !strstr(*arguments, "enable"))
            check_against_twin("overlay", text("x=4:%s", *arguments), 20);
    }
}

TEST(the_nearest_frame_can_be_chosen)
{
    const Stream streams[MAX_STREAMS] = {{{1, 100}, 4, {0, 10, 20, 30}}, {{1, 100}, 4, {0, 11, 18, 36}}};
    const Playback *nearest = play("overlay_cuvf=ts_sync_mode=nearest:repeatlast=0", streams, ON_DEMAND);
    const Playback *latest = play("overlay_cuvf=repeatlast=0", streams, ON_DEMAND);
    for (int n = 0; n < 4; n++) {
        CHECK_FRAMES(to_host(nearest->out.at[n]), numbered_frame(1, n), 0);
        CHECK_FRAMES(to_host(latest->out.at[n]), numbered_frame(1, n < 2 ? 0 : 2), 0);
    }
    if (LIBAVFILTER_VERSION_MAJOR >= 9) {
        check_against_twin("overlay", "x=4:ts_sync_mode=nearest", 30);
        check_against_twin("overlay", "x=4:ts_sync_mode=nearest:eof_action=pass", 30);
        check_against_twin("overlay", "x=4:ts_sync_mode=nearest:shortest=1", 30);
    }
}

static Stream steady_stream(int length, int first)
{
    Stream stream = {{1, 25}, length};
    for (int n = 0; n < length; n++)
        stream.pts[n] = first + n;
    return stream;
}

TEST(xfade_has_its_twins_timestamps)
{
    static const char *const cases[] = {"offset=0.08:duration=0.12", "offset=0:duration=0.04",
                                        "offset=0.24:duration=0.08", "offset=-0.04:duration=0.16"};
    const Stream streams[MAX_STREAMS] = {steady_stream(9, 3), steady_stream(8, -1)};
    EACH(arguments, cases) {
        trying("%s", *arguments);
        const Playback *twin = play(text("xfade=%s,format=yuv420p", *arguments), streams, ALL_AT_ONCE);
        check_same_playback(play(text("xfade_cuvf=%s", *arguments), streams, ALL_AT_ONCE), twin, 1);
        const Playback *ours = play(text("xfade_cuvf=%s", *arguments), streams, ON_DEMAND);
        check_same_playback(ours, twin, 1);
        CHECK_AT_MOST(ours->sent_before[0], 2);
    }
}

TEST(xfade_joins_inputs_that_end_early_or_count_time_differently)
{
    static const struct {
        int first, second, count;
    } cases[] = {{2, 5, 7}, {0, 5, 5}, {4, 5, 8}, {9, 1, 4}, {9, 0, 3}};
    EACH(c, cases) {
        trying("%d and %d frames", c->first, c->second);
        const Stream streams[MAX_STREAMS] = {steady_stream(c->first, 0), steady_stream(c->second, 7)};
        const Playback *ours =
            play("null[a];settb=1/1000[b];[a][b]xfade_cuvf=offset=0.12:duration=0.08", streams, ON_DEMAND);
        CHECK_EQUAL(ours->out.count, c->count);
        for (int n = 0; n < c->count; n++)
            CHECK_EQUAL(ours->out.at[n]->pts, n);
    }
}
