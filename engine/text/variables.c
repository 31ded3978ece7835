#include "variables.h"

#define TEXT_VARIABLE(name, field) OWN_VARIABLE(name, TextVariables, field)
// clang-format off
static const VariableName names[] = {
    SIZE_VARIABLES("w", "h", in), SIZE_VARIABLES("W", "H", in), SIZE_VARIABLES("main_w", "main_h", in),
    ASPECT_VARIABLES, CHROMA_VARIABLES, TIME_VARIABLES, PLACE_VARIABLES,
    TEXT_VARIABLE("duration", duration), TEXT_VARIABLE("pict_type", picture_type),
    TEXT_VARIABLE("tw", text_width), TEXT_VARIABLE("text_w", text_width),
    TEXT_VARIABLE("th", text_height), TEXT_VARIABLE("text_h", text_height),
    TEXT_VARIABLE("lh", line_height), TEXT_VARIABLE("line_h", line_height),
    TEXT_VARIABLE("max_glyph_w", glyph_width), TEXT_VARIABLE("max_glyph_h", glyph_height),
    TEXT_VARIABLE("ascent", ascent), TEXT_VARIABLE("max_glyph_a", ascent),
    TEXT_VARIABLE("descent", descent), TEXT_VARIABLE("max_glyph_d", descent),
    TEXT_VARIABLE("font_a", font_ascent), TEXT_VARIABLE("font_d", font_descent),
    TEXT_VARIABLE("top_a", top_ascent), TEXT_VARIABLE("bottom_d", bottom_descent), {0}};
// clang-format on

void variables_from_text(TextVariables *variables, const TextBlock *block)
{
    const ShapedText *shaped = block->shaped;
    variables->text_width = (double)pixels_covering(shaped->width);
    variables->text_height = (double)text_block_height(block);
    variables->line_height = (double)text_block_line_height(block) / 64;
    variables->ascent = (double)pixels_covering(shaped->box.yMax);
    variables->descent = (double)-pixels_covering(-shaped->box.yMin);
    variables->glyph_width = (double)pixels_covering(shaped->box.xMax - shaped->box.xMin);
    variables->glyph_height = (double)pixels_covering(shaped->box.yMax - shaped->box.yMin);
    variables->font_ascent = (double)pixels_covering(block->font->ascender);
    variables->font_descent = (double)pixels_covering(-block->font->descender);
    variables->top_ascent = (double)pixels_covering(shaped->first_line_box.yMax);
    variables->bottom_descent = (double)pixels_covering(-shaped->last_line_box.yMin);
}

int text_expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text)
{
    expression->has_rand = true;
    return expression_parse(filter, expression, option, text, names);
}
