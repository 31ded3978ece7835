/* What the scores share: a main and a reference input, a value for each component, and a stats file. */
#pragma once

#include <stdio.h>

#include "meter.h"

/* A value for each component, and then their mean by area. */
#define SCORE_MAX_VALUES 5

/* The head of a score's state. */
typedef struct Score {
    Meter meter;
    char *stats_path;
    bool original_is_first;

    FILE *stats; /* or NULL */
    int64_t frames;
    const char *names; /* of the latest frame's components, a lower-case letter each */
    int count;
    double sums[4], overall; /* of the values, over all frames */
} Score;

/* The state has a Score called `score` at its head. */
#define STATS_FILE_OPTIONS                                                                \
    OPTION_STRING("stats_file", score.stats_path, NULL, "file for each frame's numbers"), \
        OPTION_STRING("f", score.stats_path, NULL, "file for each frame's numbers")

/* Refuses inputs of different sizes, with a line on which to scale. */
int check_same_size(const Filter *filter, const Video videos[2], bool original_is_first);

/* As the filter ends. Returns whether it has warned, which it does not for a graph that failed or never ran. */
bool warn_if_nothing_scored(const GpuFilter *gpu, int64_t frames);

int score_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);
int score_process(Filter *filter, Turn *turn);

/* As METER(). */
#define SCORE(...)                                                                               \
    METER(__VA_ARGS__), .type.input_names = {"main", "reference"}, .pairing = &pairing_to_first, \
                        .configure = score_configure, .process = score_process

/* In report: counts the frame. `values` gets each component's mean of the quantity, and at [count] their mean. */
void score_add(Score *score, const Measurement *measurement, double values[SCORE_MAX_VALUES]);

/* In report: ends a line of the stats file, and fails if that cannot be written. */
int score_end_line(Score *score);

/* In finish. */
void score_close(Score *score);
