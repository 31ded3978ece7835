/* The functions of cuvf.h, which the loader passes on to the part for the FFmpeg of their first caller. */
#include <errno.h>

#include "build_config.h"
#include "cuvf.h"
#include "hosts.h"
#include "routes.h"

static const Symbol any_avfilter = {&avfilter_library, "avfilter_get_by_name", NULL};
static const Host *_Atomic chosen;

static const Host *api_host(const void *return_address)
{
    if (!chosen) {
        objects_prepare();
        Object avfilter = in_later_cuvf(&any_avfilter) ? NULL : library_for(&any_avfilter, object_at(return_address));
        chosen = avfilter ? host_of(avfilter) : NULL;
    }
    return chosen;
}

static void *api_function(const char *name, const void *return_address)
{
    const Host *host = api_host(return_address);
    if (host)
        return host->part ? symbol_in(host->part, name, NULL) : NULL;
    return in_later_cuvf(&any_avfilter) ? symbol_in(RTLD_NEXT, name, NULL) : NULL;
}

/* Declares `forward`, which is NULL if no part runs. */
#define FORWARD(name)                         \
    static __typeof__(name) *_Atomic forward; \
    if (!forward)                             \
    forward = api_function(#name, __builtin_return_address(0))

static const char *loader_problem(const Host *host)
{
    if (!host)
        return in_later_cuvf(&any_avfilter) ? NULL : "this process has no libavfilter. Install FFmpeg 5.1 to 9.0.";
    if (!host->part)
        return host->problem;
    const bool is_ahead = host->scope == RTLD_NEXT || loaded_before(loader_object(), host->avfilter);
    if (is_ahead && is_cuvf(object_at(symbol_in(RTLD_DEFAULT, any_avfilter.name, NULL))))
        return NULL;
    return "libavfilter was loaded before libcuvf. Link -lcuvf ahead of -lavfilter, or start the program with cuvf.";
}

const char *cuvf_version(void)
{
    return CUVF_VERSION;
}

const char *cuvf_problem(void)
{
    FORWARD(cuvf_problem);
    const char *problem = loader_problem(chosen);
    return problem || !forward ? problem : forward();
}

void cuvf_print_info(FILE *out)
{
    FORWARD(cuvf_print_info);
    const Host *host = chosen;
    if (host)
        fprintf(out, "libavfilter: %s%s%s\n", host->avfilter->l_name, host->part ? ", which gets " : "",
                host->part ? host->part_path : "");
    if (forward)
        forward(out);
    else
        fprintf(out, "cuvf: " CUVF_VERSION "\n");
    if (loader_problem(host))
        fprintf(out, "filters are off: %s\n", loader_problem(host));
}

int cuvf_filter_register(const CuvfFilterType *type)
{
    FORWARD(cuvf_filter_register);
    return forward ? forward(type) : -ENOSYS;
}

int cuvf_tensor_writer_create(CuvfTensorWriter **writer, const CuvfTensorFormat *format)
{
    FORWARD(cuvf_tensor_writer_create);
    if (writer)
        *writer = NULL;
    return forward ? forward(writer, format) : -ENOSYS;
}

int cuvf_tensor_write(CuvfTensorWriter *writer, CuvfTensorItem *items, int count, void *tensor, size_t size,
                      CuvfStream stream)
{
    FORWARD(cuvf_tensor_write);
    return forward ? forward(writer, items, count, tensor, size, stream) : -ENOSYS;
}

void cuvf_tensor_writer_free(CuvfTensorWriter **writer)
{
    FORWARD(cuvf_tensor_writer_free);
    if (forward)
        forward(writer);
}

int cuvf_tensor_reader_create(CuvfTensorReader **reader, const CuvfTensorFormat *format)
{
    FORWARD(cuvf_tensor_reader_create);
    if (reader)
        *reader = NULL;
    return forward ? forward(reader, format) : -ENOSYS;
}

int cuvf_tensor_read(CuvfTensorReader *reader, struct AVFrame *const *frames, int count, const void *tensor,
                     size_t size, const CuvfTensorSteps *steps, CuvfStream stream)
{
    FORWARD(cuvf_tensor_read);
    return forward ? forward(reader, frames, count, tensor, size, steps, stream) : -ENOSYS;
}

void cuvf_tensor_reader_free(CuvfTensorReader **reader)
{
    FORWARD(cuvf_tensor_reader_free);
    if (forward)
        forward(reader);
}

void cuvf_stats_enable(void)
{
    FORWARD(cuvf_stats_enable);
    if (forward)
        forward();
}

int cuvf_stats_read(const struct AVFilterContext *filter, CuvfStats *stats)
{
    FORWARD(cuvf_stats_read);
    return forward ? forward(filter, stats) : -ENOENT;
}
