/* drawtext_cuvf: text that may change with every frame. */
#include <stdlib.h>
#include <string.h>

#include <libavutil/mem.h>
#include <libavutil/parseutils.h>

#include "engine/options.h"
#include "engine/text/text_source.h"
#include "plugin/linkage.h"
#include "plugin/quirks.h"

enum { X, Y, SIZE, OPACITY, EXPRESSION_COUNT };

typedef struct DrawText {
    GpuFilter gpu;
    TextSource source;
    TextStyle style;
    char *font_path, *font_name, *colour_template, *box_margins, *new_options;
    char *formulas[EXPRESSION_COUNT];
    int tab_size, first_number, reorders, load_flags;

    Expression expressions[EXPRESSION_COUNT];
    TextVariables variables;
    Font font;
    AVBPrint words;
    char *shaped_words; /* what `shaped` was made from at the font's size, or NULL */
    ShapedText shaped;
    bool warned_of_character;
    Canvas canvas;
    bool is_drawn; /* the canvas holds `shaped`, as these two describe it */
    TextBlock drawn;
    TextStyle drawn_style;
} DrawText;

#define STATE DrawText
#define OPTION_COLOUR(name, field, value, help) OPTION(COLOR, name, field, help, .default_val.str = (value), RUNTIME)
#define OPTION_FLAG_SET(name, field, help, ...) \
    OPTION(FLAGS, name, field, help, .max = INT_MAX, .unit = name, __VA_ARGS__)
#define OPTION_TIMECODE_RATE(name) OPTION(RATIONAL, name, source.timecode_rate, "the timecode's rate", .max = INT_MAX)
#define ALIGNMENT(word, letter, value) CHOICE("text_align", word, value), CHOICE("text_align", letter, value)
static const AVOption options[] = {
    OPTION_STRING("fontfile", font_path, NULL, "a font file"),
    OPTION_STRING("text", source.text, NULL, "the text", RUNTIME),
    OPTION_STRING("textfile", source.path, NULL, "a file with the text"),
    OPTION_COLOUR("fontcolor", style.colour, "black", "the text's colour"),
    OPTION_STRING("fontcolor_expr", colour_template, "", "text that expands to the colour"),
    OPTION_COLOUR("boxcolor", style.box_colour, "white", "the box's colour"),
    OPTION_COLOUR("bordercolor", style.border_colour, "black", "the border's colour"),
    OPTION_COLOUR("shadowcolor", style.shadow_colour, "black", "the shadow's colour"),
    OPTION_BOOL("box", style.has_box, 0, "draw a box behind the text", RUNTIME),
    OPTION_STRING("boxborderw", box_margins, "0", "the box's margins, as TOP|RIGHT|BOTTOM|LEFT", RUNTIME),
    OPTION_INT("line_spacing", style.line_spacing, 0, INT_MIN, INT_MAX, "extra pixels between lines", RUNTIME),
    OPTION_STRING("fontsize", formulas[SIZE], NULL, "the size in pixels, as an expression", RUNTIME),
    OPTION_FLAG_SET("text_align", style.alignment, "where the text lies in its box", RUNTIME),
    ALIGNMENT("left", "L", ALIGN_LEFT),
    ALIGNMENT("center", "C", ALIGN_LEFT | ALIGN_RIGHT),
    ALIGNMENT("right", "R", ALIGN_RIGHT),
    ALIGNMENT("top", "T", ALIGN_TOP),
    ALIGNMENT("middle", "M", ALIGN_TOP | ALIGN_BOTTOM),
    ALIGNMENT("bottom", "B", ALIGN_BOTTOM),
    OPTION_STRING("x", formulas[X], "0", "the left edge, as an expression", RUNTIME),
    OPTION_STRING("y", formulas[Y], "0", "the top edge, as an expression", RUNTIME),
    OPTION_INT("boxw", style.box_width, 0, 0, INT_MAX, "the box's width; 0 fits the text", RUNTIME),
    OPTION_INT("boxh", style.box_height, 0, 0, INT_MAX, "the box's height; 0 fits the text", RUNTIME),
    OPTION_INT("shadowx", style.shadow_x, 0, INT_MIN, INT_MAX, "the shadow's offset across", RUNTIME),
    OPTION_INT("shadowy", style.shadow_y, 0, INT_MIN, INT_MAX, "the shadow's offset down", RUNTIME),
    OPTION_INT("borderw", style.border, 0, 0, MAX_BORDER_PIXELS, "the border's width", RUNTIME),
    OPTION_INT("tabsize", tab_size, 4, 0, INT_MAX, "spaces between tab stops", RUNTIME),
    OPTION(INT64, "basetime", source.base_time, "microseconds since 1970 at timestamp 0, for expansion=strftime",
           .default_val.i64 = AV_NOPTS_VALUE, .min = (double)INT64_MIN, .max = (double)INT64_MAX),
    OPTION_STRING("font", font_name, "Sans", "an installed font"),
    OPTION_CHOICE("expansion", source.mode, "expansion", EXPAND_NORMALLY, 0, 2, "how the text is expanded"),
    CHOICE("expansion", "none", EXPAND_NOTHING),
    CHOICE("expansion", "normal", EXPAND_NORMALLY),
    CHOICE("expansion", "strftime", EXPAND_STRFTIME),
    OPTION_CHOICE("y_align", style.anchor, "y_align", ANCHOR_TEXT, 0, 2, "what y is the position of", RUNTIME),
    CHOICE("y_align", "text", ANCHOR_TEXT),
    CHOICE("y_align", "baseline", ANCHOR_BASELINE),
    CHOICE("y_align", "font", ANCHOR_FONT),
    OPTION_STRING("timecode", source.first_timecode, NULL, "the first frame's timecode"),
    OPTION_BOOL("tc24hmax", source.wraps_daily, 0, "wrap the timecode at 24 hours"),
    OPTION_TIMECODE_RATE("timecode_rate"),
    OPTION_TIMECODE_RATE("r"),
    OPTION_TIMECODE_RATE("rate"),
    OPTION_INT("reload", source.reload_interval, 0, 0, INT_MAX, "read the text file again every so many frames"),
    OPTION_STRING("alpha", formulas[OPACITY], "1", "the opacity, as an expression", RUNTIME),
    OPTION_BOOL("fix_bounds", style.stays_inside, 0, "move the text into the picture"),
    OPTION_INT("start_number", first_number, 0, 0, INT_MAX, "the first frame's n"),
    OPTION_BOOL("text_shaping", reorders, 1, "reorder right-to-left text"),
    OPTION_FLAG_SET("ft_load_flags", load_flags, "how FreeType hints the glyphs"),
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
    s->style.box_margins = (Margins){
        .top = sides[0], .right = right, .bottom = sides[count > 2 ? 2 : 0], .left = count > 3 ? sides[3] : right};
    return 0;
}

static int parse_options(DrawText *s)
{
    static const char *const names[] = {[X] = "x", [Y] = "y", [SIZE] = "fontsize", [OPACITY] = "alpha"};
    const Filter *filter = &s->gpu.filter;
    if (s->load_flags & ~(FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP | FT_LOAD_FORCE_AUTOHINT | FT_LOAD_NO_AUTOHINT))
        return FILTER_ERROR(s, "Of the ft_load_flags, only those for hinting are supported.");
    int status = parse_margins(s);
    for (int i = 0; status >= 0 && i < EXPRESSION_COUNT; i++) {
        const char *formula = i == SIZE && !is_given(s->formulas[i]) ? "0/0" : s->formulas[i];
        status = text_expression_parse(filter, &s->expressions[i], names[i], formula);
    }
    return status;
}

static double value_of(const DrawText *s, int expression)
{
    return expression_value(&s->expressions[expression], &s->variables.common);
}

static Expansion expansion_for(DrawText *s, const AVFrame *frame)
{
    return (Expansion){&s->gpu.filter, &s->variables, frame ? frame->metadata : NULL, &s->words};
}

static int update_size(DrawText *s)
{
    const double value = value_of(s, SIZE), pixels = isnan(value) ? s->font.default_pixels : fmax(round(value), 1);
    if (pixels > MAX_FONT_PIXELS)
        return FILTER_ERROR(s, "The fontsize %g is larger than the limit of %d.", pixels, MAX_FONT_PIXELS);
    if (pixels != s->font.pixels)
        av_freep(&s->shaped_words);
    return font_set_size(&s->font, (int)pixels);
}

/* Whatever needs files or the picture's size. */
static int load(DrawText *s, bool with_font)
{
    av_freep(&s->shaped_words);
    const Expansion expansion = expansion_for(s, NULL);
    int status = text_source_prepare(&s->source, &expansion);
    if (status >= 0)
        status = expand_text(&expansion, s->colour_template);
    if (status >= 0 && with_font) {
        font_close(&s->font);
        status = font_open(&s->font, &s->gpu.filter, is_given(s->font_path) ? s->font_path : NULL, s->font_name,
                           s->load_flags);
    }
    return status < 0 ? status : update_size(s);
}

static int init(Filter *filter)
{
    DrawText *s = (DrawText *)filter;
    av_bprint_init(&s->words, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (module_problem(MODULE_DRAWTEXT))
        return FILTER_ERROR(s, "%s", module_problem(MODULE_DRAWTEXT));
    s->variables.common = (Variables){.place = {NAN, NAN}, .t = NAN};
    return s->new_options ? FILTER_ERROR(s, "reinit is a command: give the options themselves here.")
                          : parse_options(s);
}

static bool has_old_layout(const DrawText *s)
{
    return s->gpu.filter.as_stock && STOCK_HAS_OLD_TEXT_LAYOUT;
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    DrawText *s = (DrawText *)filter;
    (void)output;
    const Video video = input_video(inputs);
    variables_set_input(&s->variables.common, &video);
    const int status = load(s, !s->font.face);
    const char *text = is_given(s->source.path) ? s->source.file_text : s->source.text;
    if (status >= 0 && has_old_layout(s) && s->reorders && text && has_right_to_left(text))
        return FILTER_ERROR(s, "Right-to-left text is laid out otherwise. Use drawtext_cuvf.");
    return status;
}

static int apply_options(DrawText *s, bool with_font)
{
    const int status = parse_options(s);
    return status < 0 || !s->gpu.pool ? status : load(s, with_font || !s->font.face);
}

/* All of the new options take effect, or none. */
static int reinitialise(DrawText *s, const char *new_options)
{
    DrawText before = {.gpu.filter.class = s->gpu.filter.class};
    int status = av_opt_copy(&before, s);
    const bool with_font =
        strstr(new_options, "font=") || strstr(new_options, "fontfile=") || strstr(new_options, "ft_load_flags=");
    if (status >= 0 && ((status = av_set_options_string(s, new_options, "=", ":")) < 0 ||
                        (status = apply_options(s, with_font)) < 0)) {
        av_opt_copy(s, &before);
        font_close(&s->font);
    }
    av_opt_free(&before);
    return FFMIN(status, 0);
}

static int options_changed(Filter *filter)
{
    DrawText *s = (DrawText *)filter;
    char *new_options = s->new_options;
    s->new_options = NULL;
    const int status = is_given(new_options) ? reinitialise(s, new_options) : apply_options(s, false);
    av_free(new_options);
    return status;
}

static int update_colour(DrawText *s, const Expansion *expansion)
{
    av_bprint_clear(&s->words);
    const int status = expand_text(expansion, s->colour_template);
    if (status < 0 || !*s->colour_template)
        return status;
    if (av_parse_color(s->style.colour, s->words.str, -1, s->gpu.filter.log) < 0)
        return FILTER_ERROR(s, "fontcolor_expr must expand to a colour, such as red or 0xff0000@0.5.");
    return 0;
}

static int update_shape(DrawText *s)
{
    if (s->shaped_words && !strcmp(s->shaped_words, s->words.str))
        return 0;
    av_freep(&s->shaped_words);
    s->is_drawn = false;
    const int status =
        shape_text(&s->shaped, &s->font, s->words.str, (ShapingRules){s->tab_size, s->reorders, has_old_layout(s)});
    if (s->shaped.missing_character && !s->warned_of_character) {
        av_log(s->gpu.filter.log, AV_LOG_WARNING,
               "The font has no character U+%04X, so a box is drawn: choose one from 'fc-list :charset=%x'.\n",
               s->shaped.missing_character, s->shaped.missing_character);
        s->warned_of_character = true;
    }
    return status < 0 || (s->shaped_words = av_strdup(s->words.str)) ? status : AVERROR(ENOMEM);
}

static int update_canvas(DrawText *s, TextBlock block, const Video *video)
{
    if (s->is_drawn && block.x == s->drawn.x && block.y == s->drawn.y && block.opacity == s->drawn.opacity &&
        video->width == s->canvas.width && video->height == s->canvas.height &&
        !memcmp(&s->style, &s->drawn_style, sizeof(s->style)))
        return 0;
    if (canvas_clear(&s->canvas, video->width, video->height))
        font_forget_glyphs(&s->font);
    const int status = text_block_draw(block, &s->canvas);
    s->is_drawn = status >= 0;
    s->drawn = block;
    s->drawn_style = s->style;
    return status;
}

static int redraw(DrawText *s, const AVFrame *frame, const Video *video, int64_t index)
{
    TextVariables *variables = &s->variables;
    variables_set_input(&variables->common, video);
    variables_set_time(&variables->common, index + s->first_number, frame->pts, &s->gpu.link);
    variables->duration = expression_time(frame_get_duration(frame), s->gpu.link.time_base);
    variables->picture_type = frame->pict_type;

    const Expansion expansion = expansion_for(s, frame);
    int status = s->font.face ? 0 : load(s, true);
    if (status < 0 || (status = update_colour(s, &expansion)) < 0 ||
        (status = text_source_write(&s->source, &expansion, index)) < 0 || (status = update_size(s)) < 0 ||
        (status = update_shape(s)) < 0)
        return status;

    TextBlock block = {&s->shaped, &s->font, &s->style, .is_old = has_old_layout(s)};
    variables_from_text(variables, &block);
    expression_place(&s->expressions[X], &variables->common);
    block.x = variables->common.place[0];
    block.y = variables->common.place[1];
    block.opacity = fmin(value_of(s, OPACITY), 1);
    return update_canvas(s, block, video);
}

static int process(Filter *filter, Turn *turn)
{
    DrawText *s = (DrawText *)filter;
    const InkCoding coding = {video_of_frame(turn->inputs[0]), .covers_alpha = true};
    const int status = turn->disabled ? 0 : redraw(s, turn->inputs[0], &coding.video, turn->number);
    return status < 0 ? status : canvas_draw(&s->canvas, turn, &coding);
}

static void uninit(Filter *filter)
{
    DrawText *s = (DrawText *)filter;
    for (int i = 0; i < EXPRESSION_COUNT; i++)
        expression_free(&s->expressions[i]);
    text_source_free(&s->source);
    font_close(&s->font);
    av_bprint_finalize(&s->words, NULL);
    av_freep(&s->shaped_words);
    list_free(&s->shaped.glyphs);
    canvas_free(&s->canvas, &s->gpu.stream);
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

const Twin drawtext_twin = {"drawtext", &drawtext_filter.type, FOLLOWS_SIZE, adapt, read_tags_to_draw};
