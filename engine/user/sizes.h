/* The sizeof() terms in the expression of CUVF_NEEDS. The launcher shares this, so it needs no FFmpeg. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MAX_BUFFER_BYTES 0x1p40
#define NEEDS_TEXT_SIZE 256
#define SIZES_TEXT_SIZE (2 * NEEDS_TEXT_SIZE)
#define SIZES_MAX_COUNT (NEEDS_TEXT_SIZE / (sizeof("sizeof()") - 1))

/* The line that exports the values of a list of them. */
#define SIZES_LINE "CUVF_SIZES(%s)"
#define SIZES_LINE_SIZE (SIZES_TEXT_SIZE + sizeof(SIZES_LINE))

/* Joins them with commas. False if there are none. */
bool sizes_list(const char *expression, char list[SIZES_TEXT_SIZE]);

/* Whether two lists are the same but for spaces. */
bool sizes_match(const char *first, const char *second);

/* Replaces each by its value. False if the result does not fit. */
bool sizes_fill_in(char expression[NEEDS_TEXT_SIZE], const uint64_t sizes[SIZES_MAX_COUNT]);
