#include "stored_format.h"

#include <pthread.h>

#include <libavutil/pixdesc.h>

#include "engine/pass/image.h"
#include "hwctx/pool.h"

/* Smallest first, and by name since older versions lack some. */
static const char *const preferred_names[] = {
    "rgb0", "bgr0", "rgba", "bgra", "yuv420p", "nv12",         "p010",         "p012",      "p016",
    "nv16", "p210", "p212", "p216", "yuv444p", "yuv444p10msb", "yuv444p12msb", "yuv444p16", "yuva420p"};
static enum AVPixelFormat preferred_formats[FF_ARRAY_ELEMS(preferred_names)];

static void find_preferred_formats(void)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(preferred_names); i++)
        preferred_formats[i] = av_get_pix_fmt(preferred_names[i]);
}

enum AVPixelFormat stored_format(enum AVPixelFormat format)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_preferred_formats);
    format = without_implied_range(format);
    Layout content;
    layout_of(format, &content);
    enum AVPixelFormat best = AV_PIX_FMT_NONE;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(preferred_formats); i++) {
        const enum AVPixelFormat candidate = preferred_formats[i];
        Layout container;
        /* RGB deeper than 8 bits goes into 4:4:4 planes, as G, B and R. */
        if ((best == AV_PIX_FMT_NONE || candidate == format) && layout_of(candidate, &container) &&
            layout_holds(&container, &content) && container.rgb == (content.rgb && content.depth == 8) &&
            gpu_format_is_native(candidate))
            best = candidate;
    }
    return best == AV_PIX_FMT_NONE ? format : best;
}

enum AVPixelFormat held_format(enum AVPixelFormat format)
{
    const enum AVPixelFormat stored = stored_format(format);
    Layout content;
    Layout container;
    layout_of(format, &content);
    layout_of(stored, &container);
    if (container.rgb == content.rgb && layout_holds(&content, &container) && (!content.rgb || !is_unpacked(&content)))
        return stored;
    const enum AVPixelFormat planar = is_unpacked(&content) ? format : equivalent_format(&content, is_unpacked);
    return planar == AV_PIX_FMT_NONE ? stored : without_implied_range(planar);
}

enum AVPixelFormat expanded_format(enum AVPixelFormat format)
{
    return format == AV_PIX_FMT_PAL8 ? AV_PIX_FMT_RGB32 : format;
}

Video stored_video(const Video *video, enum AVPixelFormat stored)
{
    Video result = *video;
    result.format = stored;
    if (video_matrix(video) == AVCOL_SPC_RGB)
        result.matrix = AVCOL_SPC_RGB;
    if (video_is_full_range(video))
        result.range = AVCOL_RANGE_JPEG;
    return result;
}

bool is_kept_on_gpu(enum AVPixelFormat format)
{
    return is_plain_to_kernels(format) || stored_format(format) == format;
}

ResampleKernel widening_kernel(const Video *video)
{
    Layout layout;
    layout_of(video->format, &layout);
    const bool gains_rows = has_rare_chroma(&layout) && layout.chroma_shift_y;
    return site_across(video->siting) == 0 && !gains_rows ? RESAMPLE_BICUBIC : RESAMPLE_NEAREST;
}
