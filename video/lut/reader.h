/* What the LUT formats share: lines and numbers however they were saved, and messages that say where. */
#pragma once

#include <stdbool.h>

#include "lut.h"
#include "video/byte_order_mark.h"

#define MAX_LUT_LINE 8192

typedef struct LutReader {
    FILE *file;
    const char *name;
    void *log;
    TextEncoding encoding;
    bool lacks_mark; /* of UTF-16 */
    bool after_return;
    int lines_read;
    int line_number; /* of the last line that said something */
    int warnings;
    char *rest; /* the part of `line` that has not been taken */
    char line[MAX_LUT_LINE];
} LutReader;

void lut_reader_init(LutReader *reader, FILE *file, const char *name, void *log);

/* Calls `take_line` for each line that has more than blanks and a comment, until the end or an error. */
int lut_read_lines(LutReader *reader, int (*take_line)(void *context), void *context);

bool lut_line_has_numbers(const LutReader *reader);

/* Takes the line's first word if it is this one, in either case. */
bool lut_take_keyword(LutReader *reader, const char *keyword);

/* Takes the rest of the line, which must have from `least` to `most` finite numbers. Returns how many. */
int lut_take_numbers(LutReader *reader, float *numbers, int least, int most);

/* Makes room for entry `index` of `total`. Memory grows with what the file holds, not with what it claims. */
int lut_reserve_entry(LutTable *table, int index, int total);

/* The same, and takes the line as that entry. */
int lut_take_entry(LutReader *reader, LutTable *table, int index, int total);

void lut_skip_unknown_line(LutReader *reader);

/* Logs the file, the line and the cause, and returns the code for invalid data. */
__attribute__((format(printf, 2, 3))) int lut_refuse(const LutReader *reader, const char *format, ...);
