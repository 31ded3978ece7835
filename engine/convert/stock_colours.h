/* swscale's change of primaries and transfer, for the twin of scale. swscale does that with a cube, which it fills by a
 * search for the nearest colour that fits. So the running one is shown a lattice of colours, and its answers are used.
 */
#pragma once

#include <libavutil/mastering_display_metadata.h>

#include "engine/pass/colour_steps.h"

/* Starts zeroed. */
typedef struct StockColours {
    char arguments[128];
    AVMasteringDisplayMetadata display; /* what the cube was made for, with the arguments */
    AVBufferRef *cube;
    int64_t serial;
} StockColours;

/* Whether swscale would convert between the two videos' primaries and transfers. */
bool stock_colours_differ(const Video *from, const Video *to);

/* Adds the conversion of a frame, whose mastering display counts too. A new cube takes as long as in stock. */
int colour_steps_as_swscale(ColourSteps *steps, StockColours *kept, const AVFrame *frame, const Video *from,
                            const Video *to);
