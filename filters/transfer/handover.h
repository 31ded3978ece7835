/* The filters that --auto puts at the ends of a run of twins, and within one. */
#pragma once

#include "plugin/twin.h"

/* Makes software frames of the format that its link had. */
extern const Twin download_border;

/* Makes CUDA frames in a pool of its own, of the format in its `format` option if that is set. */
extern const Twin handover_border;

/* Makes CUDA frames, but only as they are asked for. */
extern const Twin hold_border;
