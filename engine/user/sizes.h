/* The sizeof() terms in the expression of CUVF_NEEDS. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NEEDS_TEXT_SIZE 256
#define SIZES_TEXT_SIZE (2 * NEEDS_TEXT_SIZE)
#define SIZES_MAX_COUNT (NEEDS_TEXT_SIZE / (sizeof("sizeof()") - 1))

/* Joins them with commas. False if there are none. */
bool sizes_list(const char *expression, char list[SIZES_TEXT_SIZE]);

/* Whether two lists are the same but for spaces. */
bool sizes_match(const char *first, const char *second);

/* Replaces each by its value. False if the result does not fit. */
bool sizes_fill_in(char expression[NEEDS_TEXT_SIZE], const uint64_t sizes[SIZES_MAX_COUNT]);
