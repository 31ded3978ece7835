/* Reads the input as a VMAF model, and scores a frame with whatever is accepted. */
// sources: engine/quality/model.c engine/quality/model_json.c engine/quality/regression.c
// packages: libavutil jansson
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/quality/model.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    Model model;
    char problem[MODEL_PROBLEM_SIZE] = "";
    const int status = model_parse(&model, text, problem);
    REQUIRE((status < 0) == (problem[0] != '\0') && !strchr(problem, '\n'));
    if (status >= 0) {
        const double score = model_predict(&model, (const double[MODEL_MAX_INPUTS]){0.5, 0, 0.9, 3});
        REQUIRE(isnan(score) || (score >= model.least && score <= model.most));
    }
    model_free(&model);
    free(text);
    return 0;
}
