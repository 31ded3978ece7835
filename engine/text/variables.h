/* What drawtext_cuvf's expressions know. */
#pragma once

#include "engine/expression.h"
#include "text_block.h"

/* Starts zeroed. */
typedef struct TextVariables {
    double width, height, sar, dar, chroma_across, chroma_down;
    double number, time, duration, picture_type;
    double text_width, text_height, line_height;
    double ascent, descent, glyph_width, glyph_height, font_ascent, font_descent, top_ascent, bottom_descent;
    double x, y;
} TextVariables;

void variables_from_video(TextVariables *variables, const Video *video);
void variables_from_text(TextVariables *variables, const TextBlock *block);

/* Like expression_parse() and expression_value(), with these variables and the function rand(). */
int text_expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text);
double text_expression_value(const Expression *expression, const TextVariables *variables);
