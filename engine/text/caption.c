#include "caption.h"

#include <string.h>

#include <libavutil/mem.h>
#include <libavutil/parseutils.h>

#include "plugin/quirks.h"

void caption_init(Caption *caption, GpuFilter *gpu)
{
    caption->gpu = gpu;
    caption->variables.common = (Variables){.place = {NAN, NAN}, .t = NAN};
    av_bprint_init(&caption->words, 0, AV_BPRINT_SIZE_UNLIMITED);
}

int caption_parse_formulas(Caption *caption)
{
    static const char *const names[CAPTION_EXPRESSIONS] = {"x", "y", "fontsize", "alpha"};
    int status = 0;
    for (int i = 0; status >= 0 && i < CAPTION_EXPRESSIONS; i++) {
        const char *formula = i == CAPTION_SIZE && !is_given(caption->formulas[i]) ? "0/0" : caption->formulas[i];
        status = text_expression_parse(&caption->gpu->filter, &caption->expressions[i], names[i], formula);
    }
    return status;
}

static double value_of(const Caption *caption, int expression)
{
    return expression_value(&caption->expressions[expression], &caption->variables.common);
}

static Expansion expansion_for(Caption *caption, const AVFrame *frame)
{
    return (Expansion){&caption->gpu->filter, &caption->variables, frame ? frame->metadata : NULL, &caption->words};
}

static int update_size(Caption *caption)
{
    const double value = value_of(caption, CAPTION_SIZE),
                 pixels = isnan(value) ? caption->font.default_pixels : fmax(round(value), 1);
    if (pixels > MAX_FONT_PIXELS)
        return FILTER_ERROR(caption->gpu, "The fontsize %g is larger than the limit of %d.", pixels, MAX_FONT_PIXELS);
    if (pixels != caption->font.pixels)
        av_freep(&caption->shaped_words);
    return font_set_size(&caption->font, (int)pixels);
}

int caption_load(Caption *caption)
{
    av_freep(&caption->shaped_words);
    const Expansion expansion = expansion_for(caption, NULL);
    int status = text_source_prepare(&caption->source, &expansion);
    if (status >= 0)
        status = expand_text(&expansion, caption->colour_template);
    if (status >= 0 && !font_is_open(&caption->font))
        status =
            font_open(&caption->font, &caption->gpu->filter, is_given(caption->font_path) ? caption->font_path : NULL,
                      caption->font_name, caption->load_flags);
    return status < 0 ? status : update_size(caption);
}

bool caption_has_old_layout(const Caption *caption)
{
    return caption->gpu->filter.as_stock && STOCK_HAS_OLD_TEXT_LAYOUT;
}

static int update_colour(Caption *caption, const Expansion *expansion)
{
    av_bprint_clear(&caption->words);
    const int status = expand_text(expansion, caption->colour_template);
    if (status < 0 || !*caption->colour_template)
        return status;
    if (av_parse_color(caption->style.colour, caption->words.str, -1, caption->gpu->filter.log) < 0)
        return FILTER_ERROR(caption->gpu, "fontcolor_expr must expand to a colour, such as red or 0xff0000@0.5.");
    return 0;
}

static void warn_of_character(Caption *caption, uint32_t character)
{
    const Filter *filter = &caption->gpu->filter;
    if (filter->as_stock)
        av_log(filter->log, AV_LOG_WARNING,
               "The font has no character U+%04X, so a box is drawn: choose one from 'fc-list :charset=%x'.\n",
               character, character);
    else
        av_log(filter->log, AV_LOG_WARNING,
               "No font can draw the character U+%04X: install one for its script, or Noto Color Emoji.\n", character);
    caption->warned_of_character = true;
}

static int update_shape(Caption *caption)
{
    if (caption->shaped_words && !strcmp(caption->shaped_words, caption->words.str))
        return 0;
    av_freep(&caption->shaped_words);
    caption->is_drawn = false;
    const ShapingRules rules = {caption->tab_size, caption->reorders, caption_has_old_layout(caption)};
    const int status = shape_text(&caption->shaped, &caption->font, caption->words.str, rules);
    if (caption->shaped.missing_character && !caption->warned_of_character)
        warn_of_character(caption, caption->shaped.missing_character);
    return status < 0 || (caption->shaped_words = av_strdup(caption->words.str)) ? status : AVERROR(ENOMEM);
}

static int update_canvas(Caption *caption, TextBlock block, const Video *video)
{
    if (caption->is_drawn && block.x == caption->drawn.x && block.y == caption->drawn.y &&
        block.opacity == caption->drawn.opacity && canvas_suits(&caption->canvas, video) &&
        !memcmp(&caption->style, &caption->drawn_style, sizeof(caption->style)))
        return 0;
    if (canvas_clear(&caption->canvas, video))
        font_forget_glyphs(&caption->font);
    const int status = text_block_draw(block, &caption->canvas);
    caption->is_drawn = status >= 0;
    caption->drawn = block;
    caption->drawn_style = caption->style;
    return status;
}

static int redraw(Caption *caption, const AVFrame *frame, const Video *video, int64_t index)
{
    TextVariables *variables = &caption->variables;
    variables_set_input(&variables->common, video);
    variables_set_time(&variables->common, index + caption->first_number, frame->pts, &caption->gpu->link);
    variables->duration = expression_time(frame_get_duration(frame), caption->gpu->link.time_base);
    variables->picture_type = frame->pict_type;

    const Expansion expansion = expansion_for(caption, frame);
    int status = font_is_open(&caption->font) ? 0 : caption_load(caption);
    if (status < 0 || (status = update_colour(caption, &expansion)) < 0 ||
        (status = text_source_write(&caption->source, &expansion, index)) < 0 || (status = update_size(caption)) < 0 ||
        (status = update_shape(caption)) < 0)
        return status;

    TextBlock block = {&caption->shaped, &caption->font, &caption->style, .is_old = caption_has_old_layout(caption)};
    variables_from_text(variables, &block);
    expression_place(&caption->expressions[CAPTION_X], &variables->common);
    block.x = variables->common.place[0];
    block.y = variables->common.place[1];
    block.opacity = fmin(value_of(caption, CAPTION_OPACITY), 1);
    return update_canvas(caption, block, video);
}

int caption_draw(Caption *caption, Turn *turn)
{
    const InkCoding coding = {video_of_frame(turn->inputs[0]), .covers_alpha = true};
    const int status = turn->disabled ? 0 : redraw(caption, turn->inputs[0], &coding.video, turn->number);
    return status < 0 ? status : canvas_draw(&caption->canvas, turn, &coding);
}

void caption_free(Caption *caption, GpuStream *stream)
{
    for (int i = 0; i < CAPTION_EXPRESSIONS; i++)
        expression_free(&caption->expressions[i]);
    text_source_free(&caption->source);
    font_close(&caption->font);
    av_bprint_finalize(&caption->words, NULL);
    av_freep(&caption->shaped_words);
    list_free(&caption->shaped.glyphs);
    canvas_free(&caption->canvas, stream);
}
