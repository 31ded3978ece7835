/* Writes an ONNX model from a few lines of text, such as
 *
 *     a = Conv x <8,3,3,3> <8> pads=[1,1,1,1]; LeakyRelu . alpha=0.2; Add . a
 *
 * A line ends at a newline or a semicolon. It has the names of its outputs, if any, an operator, and then words:
 *
 *     x  .  _       the picture, the last line's result, and an input that is left out
 *     2  [1.5,2]    a number or a list, of floats if it has a point
 *     <8,3,3,3>     weights of that shape
 *     <8>@file:16   the same, in a data file at that offset
 *     name=value    an attribute, which may be a word too
 *
 * The node of line n is named "n", and the last result is the output. The lines "input [1,3,0,0]" and "opset 17" change
 * those defaults, and do not count. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns NULL if the text is too long. The bytes last until the next call. */
const uint8_t *model_from_text(const char *text, size_t *size);

/* Element `index` of any weights: between 0.25 and 1.25. */
float model_text_weight(int64_t index);

/* As model_from_text(), with weights of the caller's. `rank` tells a layer's weights from its biases. */
typedef float WeightFunction(const void *context, size_t rank, int64_t index);
const uint8_t *model_with_weights(const char *text, WeightFunction *weight, const void *context, size_t *size);
