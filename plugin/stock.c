#include "stock.h"

#include <pthread.h>
#include <string.h>

#include "descriptor.h"

static Stock functions;
static char mismatch[256];

static void resolve(void)
{
#define STOCK_RESOLVE(name) *(void **)&functions.name = stock_function(#name);
    STOCK_CALLS(STOCK_RESOLVE)

    const int filter_major = (int)AV_VERSION_MAJOR(avfilter_version());
    const int util_major = (int)AV_VERSION_MAJOR(avutil_version());
    if (filter_major != LIBAVFILTER_VERSION_MAJOR || util_major != LIBAVUTIL_VERSION_MAJOR)
        snprintf(mismatch, sizeof(mismatch),
                 "this build is for libavfilter %d and libavutil %d, but the program runs %d and %d. Rebuild cuvf with "
                 "PKG_CONFIG_PATH set to that FFmpeg's lib/pkgconfig.",
                 LIBAVFILTER_VERSION_MAJOR, LIBAVUTIL_VERSION_MAJOR, filter_major, util_major);
    if (mismatch[0])
        fprintf(stderr, "cuvf: filters are off: %s\n", mismatch);
}

const Stock *stock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, resolve);
    return &functions;
}

const char *stock_mismatch(void)
{
    stock();
    return mismatch[0] ? mismatch : NULL;
}

bool is_stock_filter(const AVFilterContext *context, const char *name)
{
    return !our_filter(context) && !strcmp(context->filter->name, name);
}
