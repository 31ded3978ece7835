#include "footage.h"

#include <string.h>

#include <libavutil/avstring.h>

#include "plugin/frames.h"
#include "plugin/quirks.h"
#include "reports.h"

#define PAN 4 /* samples a frame */

static void append(Frames *frames, AVFrame *frame)
{
    CHECK(frames->count < GRAPH_MAX_FRAMES);
    frame->pts = frames->count;
    frames->at[frames->count++] = frame;
}

Frames *new_film(const char *format, int width, int height, int count, int cut)
{
    Frames *film = scratch(sizeof(*film));
    const AVFrame *scene = scene_frame(format, width + 2 * PAN * count, height + 2 * count, 1);
    const int highest = (1 << frame_depth(scene)) - 1;
    for (int n = 0; n < count; n++) {
        AVFrame *frame = new_frame(format, width, height);
        for (int c = 0; c < component_count(frame); c++) {
            EACH_SAMPLE(frame, c, x, y) {
                const int code = av_clip(2 * sample(scene, c, x + PAN * n, y + n / 2) - highest / 2, 0, highest);
                set_sample(frame, c, x, y, n < cut ? code : highest - code);
            }
        }
        append(film, frame);
    }
    return film;
}

AVFrame *woven_frame(const AVFrame *first, const AVFrame *second, bool top_first)
{
    AVFrame *frame = copy_frame(first);
    for (int c = 0; c < component_count(frame); c++) {
        EACH_SAMPLE(frame, c, x, y)
            set_sample(frame, c, x, y, sample(y % 2 == top_first ? second : first, c, x, y));
    }
    frame_set_fields(frame, true, top_first);
    return frame;
}

Frames *interlaced_from(const Frames *film, bool top_first)
{
    Frames *video = scratch(sizeof(*video));
    for (int n = 0; n + 1 < film->count; n += 2)
        append(video, woven_frame(film->at[n], film->at[n + 1], top_first));
    return video;
}

Frames *telecined_from(const Frames *film, bool top_first, int edit)
{
    static const int shown[] = {0, 0, 1, 1, 1, 2, 2, 3, 3, 3};
    Frames *video = scratch(sizeof(*video));
    for (int n = 0; n < film->count / 4 * 5; n++) {
        AVFrame *const *cycle = film->at + (ptrdiff_t)n / 5 * 4;
        const int field = 2 * (n % 5);
        if (n != edit)
            append(video, woven_frame(cycle[shown[field]], cycle[shown[field + 1]], top_first));
    }
    return video;
}

Frames *frames_on_gpu(const Frames *frames, const char *format)
{
    Frames *copies = scratch(sizeof(*copies));
    for (; copies->count < frames->count; copies->count++) {
        const AVFrame *frame = frames->at[copies->count];
        AVFrame *copy = new_frame(format ? format : av_get_pix_fmt_name(frame->format), frame->width, frame->height);
        CHECK_OK(av_frame_copy_props(copy, frame));
        for (int c = 0; c < component_count(frame); c++) {
            EACH_SAMPLE(frame, c, x, y)
                set_sample(copy, c, x, y, sample(frame, c, x, y));
        }
        copies->at[copies->count] = to_gpu(copy);
    }
    return copies;
}

Frames *all_outputs(const char *description, const Frames *inputs)
{
    Frames *outputs = scratch(sizeof(*outputs));
    CHECK_OK(run_graph(opened_graph(description, inputs->at), inputs->at, 1, inputs->count, outputs));
    return all_to_host(outputs);
}

Frames *outputs_at_own_times(const char *description, const Frames *inputs)
{
    Frames *outputs = scratch(sizeof(*outputs));
    Graph *graph = opened_graph(description, inputs->at);
    for (int n = 0; n <= inputs->count; n++) {
        CHECK_OK(graph_send(graph, 0, n < inputs->count ? inputs->at[n] : NULL));
        CHECK_OK(graph_collect(graph, 0, outputs));
    }
    return all_to_host(outputs);
}

static const char *with_our_names(const char *chain)
{
    const char *ours = "";
    char *rest;
    for (char *part = av_strtok((char *)text("%s", chain), ",", &rest); part; part = av_strtok(NULL, ",", &rest)) {
        const int name = (int)strcspn(part, "=");
        ours = text("%s%s%.*s_cuvf%s", ours, *ours ? "," : "", name, part, part + name);
    }
    return ours;
}

static void check_same_frame(const AVFrame *actual, const AVFrame *expected, int margin)
{
    CHECK(actual->width == expected->width && actual->height == expected->height);
    CHECK_EQUAL(frame_is_interlaced(actual), frame_is_interlaced(expected));
    CHECK(!frame_is_interlaced(actual) || frame_is_top_first(actual) == frame_is_top_first(expected));
    for (int c = 0; c < component_count(expected); c++) {
        EACH_SAMPLE(expected, c, x, y) {
            if (y >= margin && y < rows_ - margin && sample(actual, c, x, y) != sample(expected, c, x, y))
                FAIL("frame %" PRId64 " has %d at %d,%d of component %d, not %d", expected->pts,
                     sample(actual, c, x, y), x, y, c, sample(expected, c, x, y));
        }
    }
}

void check_like_twins(const char *chain, const Frames *inputs, const char *format, int margin)
{
    const size_t mark = resource_mark();
    const AVFrame *first = inputs->at[0];
    trying("%s on %d frames of %dx%d %s", chain, inputs->count, first->width, first->height,
           format ? format : av_get_pix_fmt_name(first->format));
    Frames actual = {0};
    Frames expected = {0};
    /* The older decimate has other timestamps, which only its twin under --auto follows. */
    const char *suffix = STOCK_HAS_OLD_INVERSE_TELECINE && strstr(chain, "decimate") ? ",setpts=N" : "";
    const char *theirs = report_of(text("%s%s", chain, suffix), inputs->at, 1, inputs->count, &expected);
    const char *ours = report_of(text("%s%s", with_our_names(chain), suffix), frames_on_gpu(inputs, format)->at, 1,
                                 inputs->count, &actual);
    CHECK(expected.count > 0);
    CHECK_REPORTS(ours, theirs, 0);
    for (int n = 0; n < expected.count; n++)
        check_same_frame(to_host(actual.at[n]), expected.at[n], margin);
    release_since(mark);
}
