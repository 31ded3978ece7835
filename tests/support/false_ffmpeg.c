/* Preloaded after libcuvf, it makes FFmpeg look like one that cuvf cannot use, in the way that $FALSIFY names. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <libavfilter/buffersink.h>
#include <libavutil/hwcontext.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static int falsifies(const char *what)
{
    const char *chosen = getenv("FALSIFY");
    return chosen && !strcmp(chosen, what);
}

unsigned avfilter_version(void)
{
    return REAL(avfilter_version)() + (falsifies("major") ? 1 << 16 : 0);
}

const char *avfilter_pad_get_name(const AVFilterPad *pads, int pad_idx)
{
    return REAL(avfilter_pad_get_name)(pads, falsifies("pads") ? 0 : pad_idx);
}

/* No graph in these tests uses hwdownload, so only the self-check sees the swap. */
const AVFilter *avfilter_get_by_name(const char *name)
{
    return REAL(avfilter_get_by_name)(falsifies("filters") && !strcmp(name, "hwdownload") ? "null" : name);
}

AVRational av_buffersink_get_frame_rate(const AVFilterContext *ctx)
{
    return falsifies("behaviour") ? (AVRational){25, 1} : REAL(av_buffersink_get_frame_rate)(ctx);
}

enum AVHWDeviceType av_hwdevice_iterate_types(enum AVHWDeviceType prev)
{
    return falsifies("cuda") ? AV_HWDEVICE_TYPE_NONE : REAL(av_hwdevice_iterate_types)(prev);
}

AVBufferRef *av_hwdevice_ctx_alloc(enum AVHWDeviceType type)
{
    return falsifies("cuda") ? NULL : REAL(av_hwdevice_ctx_alloc)(type);
}
