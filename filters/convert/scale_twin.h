/* What the parts of scale's twin share. */
#pragma once

#include <libavutil/pixdesc.h>

#include "scale.h"

static inline const StockPlace *place_of(const Scale *scale)
{
    return scale->base.gpu.filter.as_stock;
}

static inline bool is_grey(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->nb_components == 1;
}

/* From one YUV to another. swscale then goes through RGB, and takes all chroma for centred. */
bool scale_twin_changes_matrix(const Pass *pass);

/* Adds the pass's output to the turn. Primaries and transfer go from those of `given` to the turn's. */
int scale_twin_run(ScaleTwin *self, Turn *turn, Pass *pass, const Video *given, AVFrame **output);
