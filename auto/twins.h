/* Makes the cuvf filter that does a stock filter's job. */
#pragma once

#include "plugin/descriptor.h"

/* Why a filter stays where it is. It is empty while nothing is against the move. */
typedef struct Reason {
    char text[96];
} Reason;

__attribute__((format(printf, 2, 3))) void give_reason(Reason *reason, const char *format, ...);

/* NAME_cuvf for NAME, or NULL. */
const FilterType *twin_type(const AVFilterContext *stock);

/* Replaces `stock` by a filter of `type` that answers to the same names. Settings that it refuses give a reason and
 * no error. On success `*stock` is the new filter. */
int replace_with(AVFilterContext **stock, const FilterType *type, const AVDictionary *settings, Reason *reason);

/* The same for the twin of a negotiated filter, with its options and the defaults that keep its look. */
int replace_with_twin(AVFilterContext **stock, Reason *reason);
