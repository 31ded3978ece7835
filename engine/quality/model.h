/* A VMAF model: which features it reads, and how it makes one score of them. */
#pragma once

#include <stdbool.h>

#include <libavutil/dict.h>

#include "regression.h"

#define MODEL_MAX_INPUTS 32
#define MODEL_MAX_KNOTS 32
#define MODEL_PROBLEM_SIZE 256

/* The regression works on `slope` * value + `intercept`. */
typedef struct Rescaling {
    double slope, intercept;
} Rescaling;

typedef struct ModelInput {
    char *name;
    AVDictionary *settings;
    Rescaling rescaling;
} ModelInput;

/* A polynomial, then straight lines between knots if there are any, then a limit set by the score that went in. */
typedef struct ScoreTransform {
    bool is_on;
    double polynomial[3];
    double knots[MODEL_MAX_KNOTS][2];
    int knot_count;
    bool never_raises, never_lowers;
} ScoreTransform;

typedef struct Model {
    ModelInput inputs[MODEL_MAX_INPUTS];
    int input_count;
    /* Where chroma shows no damage at all, as in grey video, that input is guessed from lost detail. */
    double chroma_per_lost_detail; /* or 0 */
    int chroma_input, detail_input;
    Regression regression;
    Rescaling rescaling;
    ScoreTransform transform;
    double least, most;
} Model;

/* Reads libvmaf's JSON. With AVERROR_INVALIDDATA, `problem` says what is wrong. Free the model after a failure too. */
int model_parse(Model *model, const char *text, char problem[MODEL_PROBLEM_SIZE]);

/* Takes a value for each input. */
double model_predict(const Model *model, const double *values);

void model_free(Model *model);
