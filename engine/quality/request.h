/* What to measure, as the options `model` and `feature` say it: entries with bars between, each of which has KEY=VALUE
 * pairs with colons between. */
#pragma once

#include "feature_set.h"
#include "model.h"

#define MAX_MODELS 16

typedef struct ChosenModel {
    Model model;
    char name[KEY_SIZE];
    int input_columns[MODEL_MAX_INPUTS], column; /* in the table of scores */
} ChosenModel;

/* Starts zeroed. */
typedef struct Request {
    FeatureSet features;
    ChosenModel *models[MAX_MODELS];
    int model_count;
} Request;

/* Either text may be NULL. It loads the models, and logs why it fails. */
int request_parse(Request *request, const Filter *filter, const char *models, const char *features);

/* Not part of parsing, which ffmpeg does for a trial graph too. */
void request_warn_of_shared_names(const Request *request, const Filter *filter);

void request_free(Request *request, GpuStream *stream);
