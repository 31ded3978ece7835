/* The values that the user gave a kernel's parameters. */
#pragma once

#include "engine/expression.h"
#include "fields.h"

/* Starts zeroed. A parameter without an expression keeps its value. */
typedef struct Settings {
    Expression at[FIELDS_MAX_COUNT];
} Settings;

/* Takes NAME=VALUE|NAME=VALUE and leaves other parameters as they are. A failure changes nothing. */
int settings_apply(Settings *settings, Fields *params, const Filter *filter, const char *text);

void settings_evaluate(const Settings *settings, Fields *params, const Variables *variables);

void settings_free(Settings *settings);
