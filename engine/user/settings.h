/* The values that the user gave a kernel's parameters. */
#pragma once

#include "engine/expression.h"
#include "fields.h"

/* Starts zeroed. A value without an expression stays as it is. */
typedef struct Settings {
    Expression at[PARAMS_MAX_BYTES]; /* by the value's place in the struct */
} Settings;

/* Takes NAME=VALUE|NAME=VALUE and leaves other parameters as they are. An array takes a list, or NAME[INDEX]=VALUE. A
 * failure changes nothing. */
int settings_apply(Settings *settings, Fields *params, const Filter *filter, const char *text);

void settings_evaluate(const Settings *settings, Fields *params, const Variables *variables);

void settings_free(Settings *settings);
