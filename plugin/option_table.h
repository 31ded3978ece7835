/* What can be done with a table of options, where there is no filter to ask. */
#pragma once

#include <stdbool.h>

#include <libavutil/opt.h>

/* Adds a filter's arguments, which may be NULL, to `entries`. Values without a name go to `options` in turn. After a
 * syntax error `*unread`, if it is not NULL, is where. */
int split_arguments(const char *arguments, const AVOption *options, AVDictionary **entries, const char **unread);

/* The option, or else the choice, of this name in a table; or NULL. */
const AVOption *find_option(const AVOption *options, const char *name, bool is_choice);
