#include "cases.h"

#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/lfg.h>
#include <libavutil/mastering_display_metadata.h>

#include "plugin/frames.h"
#include "plugin/twin.h"
#include "twin_cases.h"

#define MAX_TWINS 256
#define FRAME_COUNT 7

static AVLFG dice;
static AVFrame *footage_frame, *sharp_frame;
static const AVFilter *twins[MAX_TWINS];
static int twin_count;

static int below(int limit)
{
    return (int)(av_lfg_get(&dice) % limit);
}

static bool one_in(int count)
{
    return !below(count);
}

/* One of the words between the bars. */
static const char *one_of(const char *words)
{
    int count = 1;
    for (const char *end = end_of_value(words); *end; end = end_of_value(end + 1))
        count++;
    for (int skipped = below(count); skipped; skipped--)
        words = end_of_value(words) + 1;
    return text("%.*s", (int)(end_of_value(words) - words), words);
}

static const char *hint_for(const AVFilter *filter, const AVOption *option, bool *is_needed)
{
    const char *key = text("%s.%s", filter->name, option->name);
    for (const DrawnValues *const *hint = drawn_values; *hint; hint++) {
        *is_needed = *(*hint)->option == '!';
        if (!strcmp((*hint)->option + *is_needed, key))
            return (*hint)->values;
    }
    *is_needed = false;
    return NULL;
}

static const char *draw_choice(const AVFilter *filter, const AVOption *option)
{
    const char *names = NULL;
    for (const AVOption *choice = filter->priv_class->option; choice->name; choice++) {
        if (choice->type == AV_OPT_TYPE_CONST && !strcmp(choice->unit, option->unit))
            names = names ? text("%s|%s", names, choice->name) : choice->name;
    }
    return names ? one_of(names) : NULL;
}

/* Numbers stay near their defaults. NULL leaves the option out. */
static const char *draw_value(const AVFilter *filter, const AVOption *option, const char *hint)
{
    if (hint) {
        const char *value = one_of(hint);
        return !*hint ? NULL : av_strstart(value, "%s/", &value) ? source_path(value) : value;
    }
    if (option->unit)
        return draw_choice(filter, option);
    switch (option->type) {
    case AV_OPT_TYPE_BOOL:
        return one_of("0|1");
    case AV_OPT_TYPE_INT:
    case AV_OPT_TYPE_FLAGS:
        return text("%d", (int)av_clipd((double)option->default_val.i64 + 2 * below(4) - 2, option->min, option->max));
    case AV_OPT_TYPE_FLOAT:
    case AV_OPT_TYPE_DOUBLE:
        return text("%g",
                    av_clipd((option->default_val.dbl == 0 ? 0.5 : option->default_val.dbl) * (0.5 + below(16) / 10.0),
                             option->min, option->max));
    case AV_OPT_TYPE_COLOR:
        return one_of("white|0x20a060|red@0.5|black");
    default:
        return NULL;
    }
}

/* Only a first filter gets a command, since one that holds frames decides which of them the rest have seen by then. */
static void draw_options(Case *drawn, AVBPrint *graph, const AVFilter *filter, bool is_first)
{
    const char *separator = "=";
    int count = 0;
    const AVOption *options = filter->priv_class ? filter->priv_class->option : NULL;
    for (const AVOption *option = options; option && option->name; option++)
        count += option->type != AV_OPT_TYPE_CONST;
    int offset = -1;
    for (const AVOption *option = options; option && option->name; option++) {
        if (option->type == AV_OPT_TYPE_CONST || option->offset == offset)
            continue;
        offset = option->offset;
        bool is_needed;
        const char *hint = hint_for(filter, option, &is_needed);
        const char *value = is_needed || one_in(hint ? 3 : 2 + count / 2) ? draw_value(filter, option, hint) : NULL;
        if (value) {
            av_bprintf(graph, "%s%s='%s'", separator, option->name, value);
            separator = ":";
        }
        /* Stock filters write past their buffers after a change of size, and deband after one of coupling. */
        if (is_first && option->flags & AV_OPT_FLAG_RUNTIME_PARAM &&
            !av_match_name(option->name, "w,h,out_w,out_h,coupling") && one_in(6) &&
            (value = draw_value(filter, option, hint))) {
            drawn->command_frame = 3;
            drawn->target = filter->name;
            drawn->command = option->name;
            drawn->value = value;
        }
    }
    /* A stock filter that is off writes its input into a buffer of the new format, or passes it on at the wrong size.
     */
    const bool reshapes =
        strstr(graph->str, ":format='yuv4") || (!strcmp(filter->name, "rotate") && strstr(graph->str, ":out_"));
    if (filter->flags & AVFILTER_FLAG_SUPPORT_TIMELINE && !reshapes && one_in(5))
        av_bprintf(graph, "%senable='%s'", separator, one_of("gte(n,3)|lt(t,0.1)|mod(n,2)"));
}

/* Of a filter with these options. */
static int input_count_of(const char *description)
{
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    int count = 0;
    avfilter_graph_parse2(graph, description, &inputs, &outputs);
    for (const AVFilterInOut *input = inputs; input; input = input->next)
        count++;
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    avfilter_graph_free(&graph);
    return count;
}

/* A second input is a branch of the first, or for the first step an input of its own. */
static void draw_twin(Case *drawn, AVBPrint *graph, const AVFilter *filter, int step)
{
    AVBPrint own;
    av_bprint_init(&own, 0, AV_BPRINT_SIZE_AUTOMATIC);
    av_bprintf(&own, "%s", filter->name);
    draw_options(drawn, &own, filter, !step);
    const char *before = facts_of(filter->name).before;
    /* A first filter goes without, for the sake of its command, if it has options at all. */
    if (before && (step || !filter->priv_class))
        av_bprintf(graph, "%s,", before);
    const char *second = facts_of(filter->name).second;
    if (input_count_of(own.str) == 2 && (second || step || one_in(2)))
        av_bprintf(graph, "split[a%d][b%d];[b%d]%s[c%d];[a%d][c%d]", step, step, step,
                   one_of(second ? second : "hflip|vflip|negate|null|trim=end_frame=4,hflip"), step, step, step);
    av_bprintf(graph, "%s", own.str);
}

#define FORMATS                                                                                                      \
    "yuv420p|yuv420p|yuv420p|yuv420p10le|nv12|p010le|yuvj420p|yuv422p|yuv444p|yuv422p10le|yuva420p|gray|rgb24|rgba|" \
    "bgr0|gbrp|rgb48le|yuyv422|yuv411p|yuv440p"

static void draw_graph(Case *drawn, const char *only, bool changes_size)
{
    AVBPrint graph;
    av_bprint_init(&graph, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (changes_size)
        av_bprintf(&graph, "scale=%s,", one_of("96:64|iw/2:ih/2|iw:ih"));
    const int steps = only ? 1 : 1 + below(3);
    for (int step = 0; step < steps; step++) {
        draw_twin(drawn, &graph, only ? avfilter_get_by_name(only) : twins[below(twin_count)], step + changes_size);
        if (one_in(6))
            av_bprintf(&graph, ",format=%s", one_of(FORMATS));
        else if (one_in(4))
            av_bprintf(&graph, ",%s",
                       one_of("fps=50|fps=10|setpts=2*PTS|reverse|il|setsar=2|tpad=stop=1:stop_mode=clone|"
                              "setparams=colorspace=bt709"));
        else if (one_in(12))
            av_bprintf(&graph, ",split[d%d][e%d];[d%d][e%d]concat", step, step, step, step);
        av_bprintf(&graph, step + 1 < steps ? "," : "%s", one_in(8) ? ",split[x][y];[x]hflip;[y]il" : "");
    }
    drawn->graph = text("%s", graph.str);
    av_bprint_finalize(&graph, NULL);
}

static void draw_tags(AVFrame *tags, const char *format)
{
    static const int colours[][3] = {{AVCOL_SPC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED},
                                     {AVCOL_SPC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED},
                                     {AVCOL_SPC_BT709, AVCOL_PRI_BT709, AVCOL_TRC_BT709},
                                     {AVCOL_SPC_BT709, AVCOL_PRI_BT709, AVCOL_TRC_BT709},
                                     {AVCOL_SPC_BT470BG, AVCOL_PRI_BT470BG, AVCOL_TRC_SMPTE170M},
                                     {AVCOL_SPC_BT2020_NCL, AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084}};
    const int *colour = colours[below(FF_ARRAY_ELEMS(colours))];
    const bool is_rgb =
        av_pix_fmt_desc_get(av_get_pix_fmt(format))->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
    tags->colorspace = is_rgb ? AVCOL_SPC_RGB : colour[0];
    tags->color_primaries = colour[1];
    tags->color_trc = colour[2];
    tags->color_range =
        is_rgb || strchr(format, 'j') || !strcmp(format, "gray") ? AVCOL_RANGE_JPEG : below(AVCOL_RANGE_NB);
    tags->chroma_location = below(3);
    tags->sample_aspect_ratio = one_in(4) ? (AVRational){4, 3} : (AVRational){1, 1};
    frame_set_fields(tags, one_in(5), one_in(2));
    if (one_in(3)) {
        CHECK(av_mastering_display_metadata_create_side_data(tags));
        memset(av_frame_new_side_data(tags, AV_FRAME_DATA_PANSCAN, 64)->data, 0, 64);
    }
}

/* A pan, whose alpha goes from clear to opaque. */
static AVFrame *cut_out(const AVFrame *scene, const char *format, int width, int height, int number)
{
    const char *cut = text("crop=%d:%d:%d:%d,scale=flags=bicubic+accurate_rnd,format=%s", width, height,
                           100 + 3 * number, 90 + number, format);
    AVFrame *frame = copy_frame(filtered(cut, (AVFrame *)scene));
    if (component_count(frame) == 4) {
        EACH_SAMPLE(frame, 3, x, y)
            set_sample(frame, 3, x, y, av_clip_uint8((x + y) * 3 - 100));
    }
    return frame;
}

static const char *draw_input(Frames *frames, const AVFrame *scene, int width, int height, int count, bool changes_size)
{
    const char *format = one_of(getenv("CUVF_TEST_FORMATS") ? getenv("CUVF_TEST_FORMATS") : FORMATS);
    AVFrame *tags = keep_frame(av_frame_alloc());
    draw_tags(tags, format);
    for (frames->count = 0; frames->count < count; frames->count++) {
        const int growth = changes_size && frames->count > 3 ? 24 : 0;
        AVFrame *frame = frames->at[frames->count] =
            cut_out(scene, format, width + growth, height - growth, frames->count);
        CHECK_OK(av_frame_copy_props(frame, tags));
        frame_set_timing(frame, frames->count, 1);
    }
    return text("%s %dx%d%s %s %s%s%s", format, width, height,
                (width | height) % 2 ? " odd"
                : height % 4         ? " odd-chroma"
                                     : "",
                av_color_range_name(tags->color_range), av_color_space_name(tags->colorspace),
                frame_is_interlaced(tags) ? " interlaced" : "", changes_size ? " changing" : "");
}

Case *draw_case(unsigned seed, const char *only)
{
    av_lfg_init(&dice, seed);
    Case *drawn = scratch(sizeof(*drawn));
    drawn->command_frame = -1;
    drawn->is_sharp = one_in(3);
    const bool changes_size = one_in(12);
    trying("CUVF_TEST_FILTER, which must name one stock filter here");
    CHECK(!only || avfilter_get_by_name(only));
    draw_graph(drawn, only, changes_size);

    const bool is_odd = one_in(5) && !strstr(drawn->graph, "stack") && !strstr(drawn->graph, "colormatrix");
    const int width = 128 + 4 * below(12) + (is_odd ? below(4) : 0);
    const int height = 88 + 4 * below(8) + (is_odd ? below(4) : 0);
    const AVFrame *scene = drawn->is_sharp ? sharp_frame : footage_frame;
    const char *inputs = draw_input(&drawn->inputs[0], scene, width, height, FRAME_COUNT, changes_size);
    if (input_count_of(drawn->graph) > 1) {
        const int shrinking = strstr(drawn->graph, "overlay") ? 2 : 1;
        inputs = text("%s and %s", inputs,
                      draw_input(&drawn->inputs[1], scene, width / shrinking, height / shrinking, 4 + below(6), false));
    }
    const AVFrame *second = drawn->inputs[1].at[0];
    if (second && second->colorspace != drawn->inputs[0].at[0]->colorspace)
        inputs = text("%s, two matrices", inputs);
    drawn->words = text("%s on %s %s%s", drawn->graph, drawn->is_sharp ? "sharp" : "footage", inputs,
                        drawn->target ? text(", then %s %s=%s", drawn->target, drawn->command, drawn->value) : "");
    return drawn;
}

/* Those that take software frames and stand alone. */
static void list_twins(void)
{
    twin_count = 0;
    for (const Twin *const *twin = builtin_twins; *twin; twin++) {
        const AVFilter *filter = avfilter_get_by_name((*twin)->names);
        if (filter && !(*twin)->supplied_options && !((*twin)->traits & UPLOADS) && !facts_of(filter->name).is_left_out)
            twins[twin_count++] = filter;
    }
}

void prepare_cases(void)
{
    const char *clip = getenv("CUVF_TEST_FOOTAGE") ? footage(0) : source_path("samples/clips/hlg.mp4");
    footage_frame = filtered("scale=320:240", clip_frame(clip, "yuv444p", 0));
    sharp_frame =
        filtered("testsrc2=s=320x240:d=0.04[top];[in][top]overlay=format=yuv444,format=yuv444p", footage_frame);
    list_twins();
}
