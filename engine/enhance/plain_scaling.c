#include "plain_scaling.h"

#define BAND_MULTIPLE 16 /* rows: the dither's period in 4:2:0 chroma */

static int rows_in_band(const Pass *pass, const Layout *layout, size_t scratch)
{
    const size_t bytes = picture_bytes(deep_format(layout, layout->has_alpha), pass->out.width, BAND_MULTIPLE);
    return BAND_MULTIPLE * (int)av_clip64((int64_t)(scratch / bytes), 1, blocks_for(pass->out.height, BAND_MULTIPLE));
}

int scale_plainly(PassRunner *runner, GpuStream *stream, const Pass *pass, const GpuPicture *in, const GpuPicture *out,
                  size_t scratch)
{
    Layout layout;
    layout_of(out->format, &layout);
    const PassWork work = pass_work(pass);
    const bool needs_scratch = work.colours && work.resamples;
    const int rows = needs_scratch ? rows_in_band(pass, &layout, scratch) : pass->out.height;
    runner->keeps_general = needs_scratch;
    Pass band;
    pass_assign(&band, pass);
    band.out.matrix = video_matrix(&pass->out);
    int status = 0;
    for (int top = 0; status >= 0 && top < out->height; top += rows) {
        GpuPicture part = *out;
        part.height = band.out.height = FFMIN(rows, out->height - top);
        band.trim = (Margins){.top = top, .bottom = out->height - top - part.height};
        for (int plane = 0; plane < 4; plane++) {
            const int shift = plane == 1 || plane == 2 ? layout.chroma_shift_y : 0;
            part.planes[plane] += (DeviceAddress)(top >> shift) * part.pitches[plane];
        }
        status = pass_run(runner, stream, &band, in, &part);
    }
    return status;
}
