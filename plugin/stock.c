#include "stock.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "descriptor.h"

static Stock functions;
static char mismatch[256];

#pragma weak wrapped_function

void *stock_function(const char *name)
{
    return wrapped_function ? wrapped_function(name) : dlsym(RTLD_NEXT, name);
}

/* A direct call would answer for the copy that this library is linked with, even inside a host of another major. */
static int running_major(const char *function)
{
    unsigned (*version)(void);
    *(void **)&version = stock_function(function);
    return version ? (int)AV_VERSION_MAJOR(version()) : 0;
}

static void resolve(void)
{
#define STOCK_RESOLVE(name) *(void **)&functions.name = stock_function(#name);
    STOCK_CALLS(STOCK_RESOLVE)

    const int filter_major = running_major("avfilter_version");
    const int util_major = running_major("avutil_version");
    if (!filter_major)
        snprintf(mismatch, sizeof(mismatch), "libavfilter was loaded before libcuvf. Link -lcuvf ahead of -lavfilter.");
    else if (filter_major != LIBAVFILTER_VERSION_MAJOR || (util_major && util_major != LIBAVUTIL_VERSION_MAJOR))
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

/* A host of another major may never call a function that this build interposes, so it is told at once. */
__attribute__((constructor)) static void check_at_load(void)
{
    stock();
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
