/* drawtext_cuvf: text that may change with every frame. */
#include <stdlib.h>
#include <string.h>

#include <libavutil/mem.h>

#include "engine/options.h"
#include "engine/text/caption.h"
#include "plugin/linkage.h"

typedef struct DrawText {
    GpuFilter gpu;
    Caption caption;
    char *box_margins, *new_options;
} DrawText;

#define STATE DrawText
#define OPTION_COLOUR(name, field, value, help) OPTION(COLOR, name, field, help, .default_val.str = (value), RUNTIME)
#define OPTION_FLAG_SET(name, field, help, ...) \
    OPTION(FLAGS, name, field, help, .max = INT_MAX, .unit = name, __VA_ARGS__)
#define OPTION_TIMECODE_RATE(name) \
    OPTION(RATIONAL, name, caption.source.timecode_rate, "the timecode's rate", .max = INT_MAX)
#define ALIGNMENT(word, letter, value) CHOICE("text_align", word, value), CHOICE("text_align", letter, value)
static const AVOption options[] = {
    OPTION_STRING("fontfile", caption.font_path, NULL, "a font file"),
    OPTION_STRING("text", caption.source.text, NULL, "the text", RUNTIME),
    OPTION_STRING("textfile", caption.source.path, NULL, "a file with the text"),
    OPTION_COLOUR("fontcolor", caption.style.colour, "black", "the text's colour"),
    OPTION_STRING("fontcolor_expr", caption.colour_template, "", "text that expands to the colour"),
    OPTION_COLOUR("boxcolor", caption.style.box_colour, "white", "the box's colour"),
    OPTION_COLOUR("bordercolor", caption.style.border_colour, "black", "the border's colour"),
    OPTION_COLOUR("shadowcolor", caption.style.shadow_colour, "black", "the shadow's colour"),
    OPTION_BOOL("box", caption.style.has_box, 0, "draw a box behind the text", RUNTIME),
    OPTION_STRING("boxborderw", box_margins, "0", "the box's margins, as TOP|RIGHT|BOTTOM|LEFT", RUNTIME),
    OPTION_INT("line_spacing", caption.style.line_spacing, 0, INT_MIN, INT_MAX, "extra pixels between lines", RUNTIME),
    OPTION_STRING("fontsize", caption.formulas[CAPTION_SIZE], NULL, "the size in pixels, as an expression", RUNTIME),
    OPTION_FLAG_SET("text_align", caption.style.alignment, "where the text lies in its box", RUNTIME),
    ALIGNMENT("left", "L", ALIGN_LEFT),
    ALIGNMENT("center", "C", ALIGN_LEFT | ALIGN_RIGHT),
    ALIGNMENT("right", "R", ALIGN_RIGHT),
    ALIGNMENT("top", "T", ALIGN_TOP),
    ALIGNMENT("middle", "M", ALIGN_TOP | ALIGN_BOTTOM),
    ALIGNMENT("bottom", "B", ALIGN_BOTTOM),
    OPTION_STRING("x", caption.formulas[CAPTION_X], "0", "the left edge, as an expression", RUNTIME),
    OPTION_STRING("y", caption.formulas[CAPTION_Y], "0", "the top edge, as an expression", RUNTIME),
    OPTION_INT("boxw", caption.style.box_width, 0, 0, INT_MAX, "the box's width; 0 fits the text", RUNTIME),
    OPTION_INT("boxh", caption.style.box_height, 0, 0, INT_MAX, "the box's height; 0 fits the text", RUNTIME),
    OPTION_INT("shadowx", caption.style.shadow_x, 0, INT_MIN, INT_MAX, "the shadow's offset across", RUNTIME),
    OPTION_INT("shadowy", caption.style.shadow_y, 0, INT_MIN, INT_MAX, "the shadow's offset down", RUNTIME),
    OPTION_INT("borderw", caption.style.border, 0, 0, MAX_BORDER_PIXELS, "the border's width", RUNTIME),
    OPTION_INT("tabsize", caption.tab_size, 4, 0, INT_MAX, "spaces between tab stops", RUNTIME),
    OPTION(INT64, "basetime", caption.source.base_time,
           "microseconds since 1970 at timestamp 0, for expansion=strftime", .default_val.i64 = AV_NOPTS_VALUE,
           .min = (double)INT64_MIN, .max = (double)INT64_MAX),
    OPTION_STRING("font", caption.font_name, "Sans", "an installed font"),
    OPTION_CHOICE("expansion", caption.source.mode, "expansion", EXPAND_NORMALLY, 0, 2, "how the text is expanded"),
    CHOICE("expansion", "none", EXPAND_NOTHING),
    CHOICE("expansion", "normal", EXPAND_NORMALLY),
    CHOICE("expansion", "strftime", EXPAND_STRFTIME),
    OPTION_CHOICE("y_align", caption.style.anchor, "y_align", ANCHOR_TEXT, 0, 2, "what y is the position of", RUNTIME),
    CHOICE("y_align", "text", ANCHOR_TEXT),
    CHOICE("y_align", "baseline", ANCHOR_BASELINE),
    CHOICE("y_align", "font", ANCHOR_FONT),
    OPTION_STRING("timecode", caption.source.first_timecode, NULL, "the first frame's timecode"),
    OPTION_BOOL("tc24hmax", caption.source.wraps_daily, 0, "wrap the timecode at 24 hours"),
    OPTION_TIMECODE_RATE("timecode_rate"),
    OPTION_TIMECODE_RATE("r"),
    OPTION_TIMECODE_RATE("rate"),
    OPTION_INT("reload", caption.source.reload_interval, 0, 0, INT_MAX,
               "read the text file again every so many frames"),
    OPTION_STRING("alpha", caption.formulas[CAPTION_OPACITY], "1", "the opacity, as an expression", RUNTIME),
    OPTION_BOOL("fix_bounds", caption.style.stays_inside, 0, "move the text into the picture"),
    OPTION_INT("start_number", caption.first_number, 0, 0, INT_MAX, "the first frame's n"),
    OPTION_BOOL("text_shaping", caption.reorders, 1, "reorder right-to-left text"),
    OPTION_FLAG_SET("ft_load_flags", caption.load_flags, "how FreeType hints the glyphs"),
    CHOICE("ft_load_flags", "default", FT_LOAD_DEFAULT),
    CHOICE("ft_load_flags", "no_hinting", FT_LOAD_NO_HINTING),
    CHOICE("ft_load_flags", "no_bitmap", FT_LOAD_NO_BITMAP),
    CHOICE("ft_load_flags", "force_autohint", FT_LOAD_FORCE_AUTOHINT),
    CHOICE("ft_load_flags", "no_autohint", FT_LOAD_NO_AUTOHINT),
    OPTION_STRING("reinit", new_options, NULL, "as a command: options to change, as NAME=VALUE:...", RUNTIME),
    COMMON_OPTIONS,
};

/* One to four numbers, in the manner of CSS. */
static int parse_margins(DrawText *s)
{
    int sides[4], count = 0;
    char *end = s->box_margins;
    do
        sides[count++] = (int)av_clip64(strtol(end + (*end == '|'), &end, 10), INT_MIN, INT_MAX);
    while (count < 4 && *end == '|');
    if (*end)
        return FILTER_ERROR(s, "Bad boxborderw '%s': give one to four whole numbers, as in 10|20.", s->box_margins);
    const int right = sides[count > 1];
    s->caption.style.box_margins = (Margins){
        .top = sides[0], .right = right, .bottom = sides[count > 2 ? 2 : 0], .left = count > 3 ? sides[3] : right};
    return 0;
}

static int parse_options(DrawText *s)
{
    if (s->caption.load_flags &
        ~(FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP | FT_LOAD_FORCE_AUTOHINT | FT_LOAD_NO_AUTOHINT))
        return FILTER_ERROR(s, "Of the ft_load_flags, only those for hinting are supported.");
    const int status = parse_margins(s);
    return status < 0 ? status : caption_parse_formulas(&s->caption);
}

static int init(Filter *filter)
{
    DrawText *s = (DrawText *)filter;
    caption_init(&s->caption, &s->gpu);
    if (module_problem(MODULE_DRAWTEXT))
        return FILTER_ERROR(s, "%s", module_problem(MODULE_DRAWTEXT));
    return s->new_options ? FILTER_ERROR(s, "reinit is a command: give the options themselves here.")
                          : parse_options(s);
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Caption *caption = &((DrawText *)filter)->caption;
    (void)output;
    const Video video = input_video(inputs);
    variables_set_input(&caption->variables.common, &video);
    const int status = caption_load(caption);
    const char *text = is_given(caption->source.path) ? caption->source.file_text : caption->source.text;
    if (status >= 0 && caption_has_old_layout(caption) && caption->reorders && text && has_right_to_left(text))
        return FILTER_ERROR(filter, "Right-to-left text is laid out otherwise. Use drawtext_cuvf.");
    return status;
}

static int apply_options(DrawText *s)
{
    const int status = parse_options(s);
    return status < 0 || !s->gpu.pool ? status : caption_load(&s->caption);
}

/* All of the new options take effect, or none. */
static int reinitialise(DrawText *s, const char *new_options)
{
    DrawText before = {.gpu.filter.class = s->gpu.filter.class};
    int status = av_opt_copy(&before, s);
    if (strstr(new_options, "font=") || strstr(new_options, "fontfile=") || strstr(new_options, "ft_load_flags="))
        font_close(&s->caption.font);
    if (status >= 0 &&
        ((status = av_set_options_string(s, new_options, "=", ":")) < 0 || (status = apply_options(s)) < 0)) {
        av_opt_copy(s, &before);
        font_close(&s->caption.font);
    }
    av_opt_free(&before);
    return FFMIN(status, 0);
}

static int options_changed(Filter *filter)
{
    DrawText *s = (DrawText *)filter;
    char *new_options = s->new_options;
    s->new_options = NULL;
    const int status = is_given(new_options) ? reinitialise(s, new_options) : apply_options(s);
    av_free(new_options);
    return status;
}

static int process(Filter *filter, Turn *turn)
{
    return caption_draw(&((DrawText *)filter)->caption, turn);
}

static void uninit(Filter *filter)
{
    DrawText *s = (DrawText *)filter;
    caption_free(&s->caption, &s->gpu.stream);
}

const GpuFilterType drawtext_filter = {
    GPU_FILTER("drawtext_cuvf", "Draw text on CUDA frames.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT,
    .init = init,
    .uninit = uninit,
    .configure = configure,
    .options_changed = options_changed,
    .process = process,
};

static int adapt(Swap *swap)
{
    return swap_check_file(swap, "textfile");
}

const Twin drawtext_twin = {"drawtext", &drawtext_filter.type, FOLLOWS_SIZE | NEEDS_USUAL_CHROMA, adapt,
                            read_tags_to_draw};
