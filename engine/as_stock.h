/* What the frame loop does for every twin.
 *
 * Stock filters work on stored codes and copy tags without reading them. So a twin's inputs are all given the same
 * plain tags, under which the engine converts nothing, and its outputs get the stock tags back.
 */
#pragma once

#include "plugin/twin.h"
#include "turn.h"

/* What a picture in a stock link is taken for: BT.601 unless tagged, with centred chroma, and neither HDR nor wide. */
Video as_stock_video(const Video *given);

/* A `read_tags` for filters that draw colours, which older FFmpegs do without regard to tags. */
void read_tags_to_draw(const Filter *filter, const Video *given, Video *taken);

/* Retags an input's current frame. */
void as_stock_retag_input(GpuFilter *gpu, int index);

/* Scales that frame, once imported, if its size has changed and the stock filter could not have followed. */
int as_stock_fit_input(GpuFilter *gpu, int index);

void as_stock_retag_output(const Turn *turn, AVFrame *output);

/* Takes untrue side data off an output. A twin leaves it, unless the stock filter drops it too. */
void drop_stale_side_data(const GpuFilter *gpu, AVFrame *frame, bool (*is_stale)(enum AVFrameSideDataType type));
