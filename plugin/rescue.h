/* When a stream changes, the ffmpeg tool frees its graph without flushing it, and builds another. The frames that our
 * filters hold are run through the old graph as it is freed, and come out of the new one first. What a filter
 * names as `carried` goes to the new one of its name. */
#pragma once

#include <libavfilter/avfilter.h>

/* Once a graph is configured: gives its outputs what was rescued from the one that it replaces. */
int rescue_deliver(AVFilterGraph *graph);
