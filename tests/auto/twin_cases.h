/* What the differential test has to know of a twin. A twin's own test file says it, with these macros. */
#pragma once

#include <stdbool.h>

/* Values for an option that is text, or whose whole range makes no sense. Numbers and choices need no entry. */
typedef struct DrawnValues {
    const char *option; /* FILTER.OPTION, with a `!` in front if it is always given */
    const char *values; /* with bars between, or empty if it is never given; %s stands for the source tree */
} DrawnValues;

/* A row of the manual's table of differences, and the cases that it covers. */
typedef struct KnownDifference {
    const char *name;
    const char *cases; /* a regular expression for Case.words */
    bool needs_rounding;
} KnownDifference;

typedef struct TwinFacts {
    const char *names;  /* of stock filters, with commas between */
    bool is_exact;      /* it gives stock's very samples */
    const char *before; /* stock filters that go in front, to keep from it what it crashes on; or NULL */
    bool is_left_out;   /* it fits in no random graph, and has a test of its own under --auto */
    const char *second; /* filters that make its second input from the first, with bars between the ways; or NULL */
} TwinFacts;

#define MAX_TWIN_NOTES 512

/* Each ends with NULL. */
extern const DrawnValues *drawn_values[MAX_TWIN_NOTES];
extern const KnownDifference *known_differences[MAX_TWIN_NOTES];
extern const TwinFacts *twin_facts[MAX_TWIN_NOTES];

#define ADD_TWIN_NOTES(Type, list, ...)                                 \
    __attribute__((constructor)) static void register_##list(void)      \
    {                                                                   \
        static const Type listed[] = {__VA_ARGS__};                     \
        const Type **end = list;                                        \
        while (*end)                                                    \
            end++;                                                      \
        for (unsigned i = 0; i < sizeof(listed) / sizeof(*listed); i++) \
            end[i] = &listed[i];                                        \
    }
#define DRAWN_VALUES(...) ADD_TWIN_NOTES(DrawnValues, drawn_values, __VA_ARGS__)
#define KNOWN_DIFFERENCES(...) ADD_TWIN_NOTES(KnownDifference, known_differences, __VA_ARGS__)
#define TWIN_FACTS(...) ADD_TWIN_NOTES(TwinFacts, twin_facts, __VA_ARGS__)

/* Of the first in a list. A bar within a value has a backslash, which FFmpeg's parser takes off. */
const char *end_of_value(const char *values);

/* All that is said of a stock filter. */
TwinFacts facts_of(const char *name);
