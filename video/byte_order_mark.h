/* The mark with which a text file may name its encoding. */
#pragma once

#include <stddef.h>

#define MAX_MARK_BYTES 3

typedef enum TextEncoding { TEXT_BYTES, TEXT_UTF16_LITTLE, TEXT_UTF16_BIG } TextEncoding;

typedef struct ByteOrderMark {
    TextEncoding encoding;
    size_t length; /* 0 if there is no mark */
} ByteOrderMark;

ByteOrderMark byte_order_mark(const void *start, size_t size);
