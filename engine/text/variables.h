/* What drawtext_cuvf's expressions know. */
#pragma once

#include "engine/expression.h"
#include "text_block.h"

/* Starts zeroed. */
typedef struct TextVariables {
    Variables common;
    double duration, picture_type;
    double text_width, text_height, line_height;
    double ascent, descent, glyph_width, glyph_height, font_ascent, font_descent, top_ascent, bottom_descent;
} TextVariables;

void variables_from_text(TextVariables *variables, const TextBlock *block);

/* Like expression_parse(), with these variables and the function rand(). */
int text_expression_parse(const Filter *filter, Expression *expression, const char *option, const char *text);
