/* Under --auto, a stock filter that is written in a way that only a later FFmpeg takes becomes the named cuvf filter.
 */
#pragma once

/* `*renamed` is the graph's text with those names changed, or NULL if there are none. Free it with av_free(). */
int rename_outdated_filters(const char *text, char **renamed);
