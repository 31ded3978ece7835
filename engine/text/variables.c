#include "variables.h"

#include <libavutil/pixdesc.h>
#include <libavutil/random_seed.h>

// clang-format off
#define VARIABLES(X)                                                                                               \
    X("w", width) X("W", width) X("main_w", width) X("h", height) X("H", height) X("main_h", height)               \
    X("sar", sar) X("dar", dar) X("hsub", chroma_across) X("vsub", chroma_down)                                    \
    X("n", number) X("t", time) X("duration", duration) X("pict_type", picture_type) X("x", x) X("y", y)           \
    X("tw", text_width) X("text_w", text_width) X("th", text_height) X("text_h", text_height)                      \
    X("lh", line_height) X("line_h", line_height) X("max_glyph_w", glyph_width) X("max_glyph_h", glyph_height)     \
    X("ascent", ascent) X("max_glyph_a", ascent) X("descent", descent) X("max_glyph_d", descent)                   \
    X("font_a", font_ascent) X("font_d", font_descent) X("top_a", top_ascent) X("bottom_d", bottom_descent)
// clang-format on
#define NAME(name, field) name,
#define VALUE(name, field) variables->field,

static const char *const names[] = {VARIABLES(NAME) NULL};

void variables_from_video(TextVariables *variables, const Video *video)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(video->format);
    variables->width = video->width;
    variables->height = video->height;
    variables->sar = video->aspect.num ? av_q2d(video->aspect) : 1;
    variables->dar = variables->sar * video->width / video->height;
    variables->chroma_across = 1 << format->log2_chroma_w;
    variables->chroma_down = 1 << format->log2_chroma_h;
}

void variables_from_text(TextVariables *variables, const TextBlock *block)
{
    const ShapedText *shaped = block->shaped;
    const FT_Size_Metrics *metrics = &block->font->face->size->metrics;
    variables->text_width = (double)pixels_covering(shaped->width);
    variables->text_height = (double)text_block_height(block);
    variables->line_height = (double)metrics->height / 64;
    variables->ascent = (double)pixels_covering(shaped->box.yMax);
    variables->descent = (double)-pixels_covering(-shaped->box.yMin);
    variables->glyph_width = (double)pixels_covering(shaped->box.xMax - shaped->box.xMin);
    variables->glyph_height = (double)pixels_covering(shaped->box.yMax - shaped->box.yMin);
    variables->font_ascent = (double)pixels_covering(metrics->ascender);
    variables->font_descent = (double)pixels_covering(-metrics->descender);
    variables->top_ascent = (double)pixels_covering(shaped->first_line_box.yMax);
    variables->bottom_descent = (double)pixels_covering(-shaped->last_line_box.yMin);
}

static double random_between(void *unused, double low, double high)
{
    (void)unused;
    return low + (high - low) * av_get_random_seed() / UINT32_MAX;
}

int text_expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text)
{
    static const char *const function_names[] = {"rand", NULL};
    static double (*const functions[])(void *, double, double) = {random_between, NULL};
    AVExpr *parsed;
    if (av_expr_parse(&parsed, text, names, NULL, NULL, function_names, functions, AV_LOG_DEBUG, filter->log) < 0)
        return expression_parse(filter, expression, option, text, names); /* for its message */
    expression_free(expression);
    expression->parsed = parsed;
    return 0;
}

double text_expression_value(const Expression *expression, const TextVariables *variables)
{
    return expression_value(expression, (const double[]){VARIABLES(VALUE)});
}
