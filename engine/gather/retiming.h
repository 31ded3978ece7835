/* A pairing for one input, whose turns have their times in the output's time base. It warns of frames that are
 * interlaced or go back in time, and leaves out those with no time or with that of the one before. */
#pragma once

#include "engine/gpu_filter.h"

extern const Pairing pairing_retimed;
