/* GPU filters that existing scripts name and most FFmpeg builds lack: scale_npp, transpose_npp and tonemap_cuda. */
#pragma once

#include <libavfilter/avfilter.h>

/* Adds a placeholder for each one that this FFmpeg does not have, so that graphs which name it can be parsed. */
void aliases_register(void);

/* Before negotiation: puts cuvf's filters in their place. */
int aliases_replace(AVFilterGraph *graph);
