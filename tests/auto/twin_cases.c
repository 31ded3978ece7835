#include "twin_cases.h"

#include <libavutil/avstring.h>

const DrawnValues *drawn_values[MAX_TWIN_NOTES];
const KnownDifference *known_differences[MAX_TWIN_NOTES];
const TwinFacts *twin_facts[MAX_TWIN_NOTES];

const char *end_of_value(const char *values)
{
    while (*values && *values != '|')
        values += 1 + (*values == '\\');
    return values;
}

TwinFacts facts_of(const char *name)
{
    TwinFacts all = {name};
    for (const TwinFacts *const *facts = twin_facts; *facts; facts++) {
        if (!av_match_name(name, (*facts)->names))
            continue;
        all.is_exact |= (*facts)->is_exact;
        all.is_left_out |= (*facts)->is_left_out;
        all.before = (*facts)->before ? (*facts)->before : all.before;
        all.second = (*facts)->second ? (*facts)->second : all.second;
    }
    return all;
}
