#include "swapped.h"

#include <string.h>

#include "plugin/frames.h"
#include "reports.h"

const char *times_of(const Frames *frames)
{
    const char *times = "";
    for (int n = 0; n < frames->count; n++)
        times = text("%s%s%" PRId64, times, n ? " " : "", frames->at[n]->pts);
    return times;
}

/* It says after which input each output came, so that none may be later than stock's. */
static const char *run(const char *name, const char *description, const Frames *inputs, Frames *outputs)
{
    set_variable("CUVF_AUTO", name ? "1" : "0");
    clear_log();
    Graph *graph = opened_graph(description, inputs->at);
    set_variable("CUVF_AUTO", "0");
    CHECK(!name || (logged(name) && logged("Left on the CPU: nothing.")));
    clear_log();
    const char *report = "";
    for (int n = 0; n <= inputs->count; n++) {
        const int before = outputs->count;
        CHECK_OK(graph_send(graph, 0, n < inputs->count ? inputs->at[n] : NULL));
        CHECK_OK(graph_collect(graph, 0, outputs));
        for (AVFrame **frame = outputs->at + before; frame < outputs->at + outputs->count; frame++) {
            const AVDictionaryEntry *entry = av_dict_get((*frame)->metadata, "", NULL, AV_DICT_IGNORE_SUFFIX);
            report = text("%safter %d: %" PRId64 " for %" PRId64 " %s\n", report, strstr(description, "enable") ? 0 : n,
                          (*frame)->pts, frame_get_duration(*frame), entry ? entry->value : "");
        }
    }
    graph_close(graph);
    return text("%s%s", report, logged_text());
}

int check_swapped(const char *name, const char *description, const Frames *inputs, int tolerance)
{
    const size_t mark = resource_mark();
    trying("%s on %s", description, av_get_pix_fmt_name(inputs->at[0]->format));
    set_variable("CUVF_AUTO_ALWAYS", "1");
    Frames ours = {0};
    Frames stock = {0};
    const char *expected = run(NULL, description, inputs, &stock);
    CHECK_REPORTS(run(name, description, inputs, &ours), expected, 0);
    for (int n = 0; n < stock.count; n++)
        CHECK_FRAMES(ours.at[n], stock.at[n], tolerance);
    release_since(mark);
    return stock.count;
}

int surfaces_held(const char *description, int count)
{
    trying("%s", description);
    AVFrame *surface = keep_frame(av_frame_clone(to_gpu(scene_frame("nv12", 32, 16, 1))));
    av_buffer_unref(&surface->buf[0]);
    CHECK((surface->buf[0] = av_buffer_alloc(1)));
    Graph *graph = opened_graph(description, &surface);
    Frames outputs = {0};
    int most = 0;
    for (surface->pts = 0; surface->pts < count; surface->pts++) {
        CHECK_OK(graph_send(graph, 0, surface));
        CHECK_OK(graph_collect(graph, 0, &outputs));
        most = FFMAX(most, av_buffer_get_ref_count(surface->buf[0]) - 1);
    }
    return most;
}

Frames *frames_under_auto(const char *description, AVFrame *const *inputs, int stride, int count)
{
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", "1");
    clear_log();
    Frames *frames = filtered_frames(description, inputs, stride, count);
    setenv("CUVF_AUTO", "0", 1);
    return frames;
}

Frames *frames_from_twins(const char *description, AVFrame *const *inputs, int stride, int count)
{
    Frames *frames = frames_under_auto(description, inputs, stride, count);
    CHECK(logged("moved to the GPU: ") && !logged("GPU: nothing") &&
          (!logged("Left on the CPU: ") || logged("CPU: nothing")));
    return frames;
}
