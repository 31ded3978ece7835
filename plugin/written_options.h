/* A stock filter's options as the user wrote them. Its init may cut them up or work out one from another, so under
 * --auto they are noted before that runs. */
#pragma once

#include "layout.h"
#include "twin.h"

/* For a filter whose options are set, and which has not been initialised. */
int written_options_note(const AVFilterContext *context);

/* For one that was made from these arguments in a graph's text. */
int written_options_note_text(const AVFilterContext *context, const char *arguments);

/* A choice that has several names gets one that `reader` knows, if that is not NULL. The caller frees the settings,
 * also after a failure. */
int written_options_read(const AVFilterContext *context, const FilterType *reader, StockSettings *settings);

void written_options_forget(const AVFilterGraph *graph);
