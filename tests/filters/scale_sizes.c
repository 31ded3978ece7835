/* Sizes that follow time or a reference. */
#include <libavfilter/buffersink.h>

#include "engine/output_size.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/graph.h"

static const char *sizes_of(const Frames *frames)
{
    const char *sizes = "";
    for (int i = 0; i < frames->count; i++)
        sizes = text("%s%s%dx%d", sizes, i ? " " : "", frames->at[i]->width, frames->at[i]->height);
    return sizes;
}

static void check_sizes(const Frames *frames, const char *expected)
{
    if (strcmp(sizes_of(frames), expected) != 0)
        FAIL("the sizes are %s, not %s", sizes_of(frames), expected);
}

TEST(the_size_follows_time)
{
    AVFrame *in = flat_frame("nv12", 16, 16, 90, 100, 110);
    Frames *out = all_to_host(filtered_frames("scale_cuvf=20+2*n:round(20+100*t):eval=frame", &in, 0, 3));
    check_sizes(out, "20x20 22x24 24x28");
    CHECK_FRAMES(out->at[2], flat_frame("nv12", 24, 28, 90, 100, 110), 0);
    CHECK_REFUSED("scale_cuvf='if(isnan(pos),-1/0,8)':8:eval=frame", in, "no size");
}

TEST(every_variable_of_a_reference)
{
    static const char *const cases[][2] = {{"rw/4:rh/4", "30x15"},
                                           {"ref_w:ref_h", "120x60"},
                                           {"10*ref_a:12*ref_sar", "20x18"},
                                           {"10*rdar:11*ref_dar", "30x33"},
                                           {"ref_hsub:ref_vsub", "2x1"},
                                           {"rw/2:-1", "60x45"},
                                           {"oh*a:rh", "80x60"}};
    AVFrame *inputs[] = {flat_frame("nv12", 16, 12, 90, 100, 110), flat_frame("yuv422p", 120, 60, 0, 0, 0)};
    inputs[1]->sample_aspect_ratio = (AVRational){3, 2};
    EACH(c, cases) {
        trying("%s", (*c)[0]);
        Graph *graph = opened_graph(text("scale_cuvf=%s", (*c)[0]), inputs);
        const Frames *out = all_to_host(outputs_for(graph, inputs, 0, 1));
        check_sizes(out, (*c)[1]);
        CHECK_EQUAL(av_buffersink_get_w(graph->sinks[0]), out->at[0]->width);
        CHECK_FRAMES(out->at[0], flat_frame("nv12", out->at[0]->width, out->at[0]->height, 90, 100, 110), 0);
    }
}

/* Four pictures at 0 to 3, and references of these widths at these times. */
static Frames *scaled_to(const char *options, int count, const int references[][2])
{
    AVFrame *inputs[] = {flat_frame("nv12", 16, 12, 90, 100, 110), flat_frame("nv12", 40, 8, 0, 0, 0)};
    Graph *graph = opened_graph(text("scale_cuvf=%s", options), inputs);
    for (inputs[0]->pts = 0; inputs[0]->pts < 4; inputs[0]->pts++)
        CHECK_OK(graph_send(graph, 0, inputs[0]));
    for (int i = 0; i < count; i++) {
        AVFrame *reference = flat_frame("nv12", references[i][0], 8, 0, 0, 0);
        reference->pts = references[i][1];
        CHECK_OK(graph_send(graph, 1, reference));
    }
    Frames *out = scratch(sizeof(*out));
    for (int i = 0; i < 2; i++)
        CHECK_OK(graph_send(graph, i, NULL));
    CHECK_OK(graph_collect(graph, 0, out));
    for (int i = 0; i < out->count; i++)
        CHECK_EQUAL(out->at[i]->pts, i);
    return out;
}

TEST(a_reference_counts_from_its_time_and_does_not_set_the_length)
{
    check_sizes(scaled_to("rw:4", 4, (const int[][2]){{40, 0}, {20, 2}, {10, 5}, {10, 9}}), "40x4 40x4 20x4 20x4");
    check_sizes(scaled_to("rw:4", 1, (const int[][2]){{20, 1}}), "40x4 20x4 20x4 20x4");
    check_sizes(scaled_to("rw:4", 0, NULL), "40x4 40x4 40x4 40x4");
    check_sizes(scaled_to("rw:4:shortest=1", 2, (const int[][2]){{40, 0}, {40, 1}}), "40x4 40x4");
    check_sizes(scaled_to("2+ref_n:round(2+25*ref_t):eval=frame", 2, (const int[][2]){{40, 0}, {40, 2}}),
                "2x2 2x2 3x4 3x4");
}

TEST(a_command_cannot_add_a_reference)
{
    AVFrame *in = flat_frame("nv12", 16, 12, 90, 100, 110);
    Graph *graph = opened_graph("scale_cuvf=8:6", &in);
    CHECK(graph_command(graph, "scale_cuvf", "w", "rw") < 0);
    CHECK(logged("cannot add a reference"));
    CHECK_EQUAL(next_output(graph, in)->width, 8);
}

/* It has two outputs; cli_auto_runs has its jobs. */
TWIN_FACTS({"scale2ref", .is_left_out = true})

TEST(the_rules_of_scale2ref_give_its_sizes)
{
    static const struct {
        const char *width, *height;
        int fit;
    } cases[] = {{"iw", "ih"},
                 {"0", "ih/2"},
                 {"oh*mdar", "ih/4"},
                 {"-1", "30"},
                 {"main_w*main_hsub", "main_h*hsub"},
                 {"main_a*30", "main_sar*sar*12"},
                 {"50", "50", FIT_INSIDE}};
    require_filter("scale2ref");
    AVFrame *inputs[] = {flat_frame("yuv420p", 16, 12, 0, 0, 0), flat_frame("yuv444p", 120, 60, 0, 0, 0)};
    inputs[0]->sample_aspect_ratio = (AVRational){2, 1};
    inputs[1]->sample_aspect_ratio = (AVRational){3, 2};
    EACH(c, cases) {
        trying("%s:%s", c->width, c->height);
        const Graph *stock =
            opened_graph(text("scale2ref=%s:%s:force_original_aspect_ratio=%d", c->width, c->height, c->fit), inputs);
        SizeOptions options = {(char *)c->width, (char *)c->height,          .fit = c->fit,
                               .divisor = 1,     .rules = SIZE_AS_SCALE2REF, .reference = video_of_frame(inputs[1])};
        const Video in = video_of_frame(inputs[0]);
        Video out = in;
        CHECK_OK(size_options_check(&(Filter){0}, &options));
        CHECK_OK(size_options_apply(&(Filter){0}, &options, &in, &out));
        size_options_free(&options);
        CHECK_EQUAL(out.width, av_buffersink_get_w(stock->sinks[0]));
        CHECK_EQUAL(out.height, av_buffersink_get_h(stock->sinks[0]));
        CHECK(!av_cmp_q(out.aspect, av_buffersink_get_sample_aspect_ratio(stock->sinks[0])));
    }
}

TEST(the_picture_can_be_linked_before_the_options_are_given)
{
    for (int with_reference = 0; with_reference < 2; with_reference++) {
        AVFilterGraph *graph = avfilter_graph_alloc();
        AVFilterContext *source = avfilter_graph_alloc_filter(graph, avfilter_get_by_name("nullsrc"), "source");
        AVFilterContext *scale = avfilter_graph_alloc_filter(graph, avfilter_get_by_name("scale_cuvf"), "scale");
        CHECK_EQUAL(scale->nb_inputs, 1);
        CHECK_OK(avfilter_init_str(source, NULL));
        /* Later FFmpegs link only filters that are initialised. */
        const bool is_linked = LIBAVFILTER_VERSION_MAJOR < 9;
        CHECK_OK(is_linked ? avfilter_link(source, 0, scale, 0) : 0);
        CHECK_OK(avfilter_init_str(scale, with_reference ? "rw:rh" : "64:48"));
        CHECK_EQUAL(scale->nb_inputs, 1 + with_reference);
        CHECK(!is_linked || (scale->inputs[0] == source->outputs[0] && scale->inputs[0]->dstpad == scale->input_pads));
        avfilter_graph_free(&graph);
    }
}
