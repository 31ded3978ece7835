/* Where each call of an interposed function goes: to the part for the caller's FFmpeg, or straight to that FFmpeg. */
#pragma once

#include <stdint.h>

#include "libraries.h"

/* Every interposed function takes at most six integers or pointers, so one type passes them all on. */
typedef intptr_t Call(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

typedef struct Route Route;

typedef struct Entry {
    Symbol symbol;
    Route *_Atomic routes;
} Entry;

/* The answer is kept for each place that calls. */
Call *route(Entry *entry, const void *return_address);

/* The function of a second libcuvf that the program has linked or preloaded, which then does all the work; or NULL. */
void *in_later_cuvf(const Symbol *symbol);
