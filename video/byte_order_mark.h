/* The mark with which a text file may name its encoding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How much of a file's start the functions below look at. */
#define TEXT_START_BYTES 8

typedef enum TextEncoding { TEXT_BYTES, TEXT_UTF16_LITTLE, TEXT_UTF16_BIG } TextEncoding;

typedef struct ByteOrderMark {
    TextEncoding encoding;
    size_t length; /* 0 if there is no mark */
} ByteOrderMark;

ByteOrderMark byte_order_mark(const void *start, size_t size);

/* Whether the file has no mark, and starts with ASCII characters of two bytes each. */
bool is_unmarked_utf16(const void *start, size_t size);
