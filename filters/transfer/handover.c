/* A pass that changes at most the layout, for --auto. It also stands in for stock filters that only copy. */
#include "handover.h"

#include <libavutil/pixdesc.h>

#include "engine/options.h"
#include "engine/pass_filter.h"

typedef struct Handover {
    PassFilter base;
    enum AVPixelFormat format;
} Handover;

#define STATE Handover
static const AVOption options[] = {OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"), COMMON_OPTIONS};

static int init(void *state, PassOutput *output)
{
    output->format = ((const Handover *)state)->format;
    return 0;
}

static const GpuFilterType type = PASS_FILTER("handover_cuvf", "", options, 0, .init = init);

static int adapt_upload(Swap *swap)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(link_sample_format(&swap->output));
    /* Before FFmpeg 9.0, the planes of such a pool overlap. */
    if (swap->output.width % (1 << format->log2_chroma_w) || swap->output.height % (1 << format->log2_chroma_h))
        return swap_refuse(swap, "%s of an odd size is not supported", format->name);
    settings_clear(&swap->settings);
    return settings_put(&swap->settings, "format", format->name);
}

extern const GpuFilterType hwdownload_filter;

const Twin download_border = {"hwdownload_cuvf", &hwdownload_filter.type};
const Twin handover_border = {"handover_cuvf", &type.type};
const Twin upload_twin = {"hwupload,hwupload_cuda", &type.type, UPLOADS, adapt_upload};
const Twin copy_twin = {"copy", &type.type, CHEAP_ON_CPU};
