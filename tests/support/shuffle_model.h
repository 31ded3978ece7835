/* Small ONNX files for the tests of onnx_cuvf. Each gives the path of a temporary file. */
#pragma once

#include "tests/reference/enhance.h"

const char *shuffle_model_file(const ShuffleModel *model);

/* picture / (picture - picture): NaN where the picture is 0, and infinity elsewhere. */
const char *dividing_model_file(int colours);
