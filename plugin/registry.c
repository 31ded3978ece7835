#include "registry.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "self_check.h"
#include "stock.h"

#define MAX_FILTERS 256
/* Marks an av_filter_iterate() cursor that has passed the stock list. */
#define IN_OUR_LIST ((uintptr_t)1 << (8 * sizeof(uintptr_t) - 1))

static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
static Descriptor descriptors[MAX_FILTERS];
static atomic_size_t count;
static char problem[256];

/* A filter that was only looked up by name has not had the whole self-check. */
static int refuse_if_off(AVFilterContext *context)
{
    (void)context;
    return registry_problem() ? AVERROR(ENOSYS) : 0;
}

static int append(const FilterType *type)
{
    if (count == MAX_FILTERS)
        return AVERROR(ENOSPC);
    descriptor_build(&descriptors[count], type);
    descriptors[count].filter.preinit = refuse_if_off;
    count++;
    return 0;
}

static void turn_off(const char *step)
{
    snprintf(problem, sizeof(problem),
             "FFmpeg %s failed the self-check (%s). Use an unmodified FFmpeg 5.1 to 9.0, or update cuvf.",
             av_version_info(), step);
    fprintf(stderr, "cuvf: filters are off: %s\n", problem);
    count = 0;
}

static void build_list(void)
{
    const char *step = self_check_layout();
    if (step)
        turn_off(step);
    for (size_t i = 0; !step && builtin_filters[i]; i++)
        append(builtin_filters[i]);
}

static void list_filters(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!stock_mismatch())
        pthread_once(&once, build_list);
}

static void try_filters(void)
{
    list_filters();
    const char *step = problem[0] ? NULL : self_check_behaviour();
    if (step)
        turn_off(step);
}

const char *registry_problem(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (stock_mismatch())
        return stock_mismatch();
    pthread_once(&once, try_filters);
    return problem[0] ? problem : NULL;
}

static bool is_builtin(const char *name)
{
    bool found = false;
    for (size_t i = 0; name && builtin_filters[i]; i++)
        found |= !strcmp(builtin_filters[i]->name, name);
    return found;
}

static const Descriptor *listed(const char *name)
{
    for (size_t i = 0; name && i < count; i++) {
        if (!strcmp(descriptors[i].type->name, name))
            return &descriptors[i];
    }
    return NULL;
}

const Descriptor *registry_find_quietly(const char *name)
{
    return is_builtin(name) && registry_problem() ? NULL : listed(name);
}

const Descriptor *registry_find(const char *name)
{
    const Descriptor *descriptor = registry_find_quietly(name);
    for (const AbsentFilter *absent = absent_filters; name && absent->name; absent++) {
        if (!strcmp(name, absent->name))
            av_log(NULL, AV_LOG_ERROR,
                   "This cuvf was built without %s. Install the development files of %s, and build it again with "
                   "-D%s=enabled.\n",
                   name, absent->libraries, absent->build_option);
    }
    return descriptor;
}

const Descriptor *registry_at(size_t index)
{
    return !registry_problem() && index < count ? &descriptors[index] : NULL;
}

int registry_add(const FilterType *type)
{
    list_filters();
    if (!count)
        return AVERROR(ENOSYS);
    pthread_mutex_lock(&adding);
    const int status = avfilter_get_by_name(type->name) ? AVERROR(EEXIST) : append(type);
    pthread_mutex_unlock(&adding);
    return status;
}

INTERPOSED const AVFilter *avfilter_get_by_name(const char *name)
{
    /* The trial graph has to wait: while the tools show a filter's help, they print log lines of every level. */
    const bool is_ours = is_builtin(name);
    if (is_ours)
        list_filters();
    const Descriptor *descriptor = is_ours ? listed(name) : registry_find(name);
    return descriptor ? descriptor_filter(descriptor) : stock()->avfilter_get_by_name(name);
}

INTERPOSED const AVFilter *av_filter_iterate(void **opaque)
{
    if (!((uintptr_t)*opaque & IN_OUR_LIST)) {
        const AVFilter *filter = stock()->av_filter_iterate(opaque);
        if (filter)
            return filter;
        *opaque = (void *)IN_OUR_LIST;
    }
    const Descriptor *descriptor = registry_at((uintptr_t)*opaque & ~IN_OUR_LIST);
    if (!descriptor)
        return NULL;
    *opaque = (void *)((uintptr_t)*opaque + 1);
    return descriptor_filter(descriptor);
}
