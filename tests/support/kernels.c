#include "kernels.h"

#include <stdlib.h>

/* Keeps the tests out of the user's own cache. */
__attribute__((constructor)) static void choose_cache(void)
{
    char folder[4096];
    const char *build = getenv("CUVF_BUILD");
    if (build && snprintf(folder, sizeof(folder), "%s/kernel-cache", build) < (int)sizeof(folder))
        setenv("CUVF_CACHE_DIR", folder, 0);
}

static const char *kernel_in(const char *folder, const char *name, const char *options)
{
    return text("kernel_cuvf=file=%s/%s.cu%s%s", source_path(folder), name, *options ? ":" : "", options);
}

const char *sample_kernel(const char *name, const char *options)
{
    return kernel_in("samples/kernels", name, options);
}

const char *test_kernel(const char *name, const char *options)
{
    return kernel_in("tests/filters/kernels", name, options);
}

const char *result_text(const AVFrame *frame, const char *name)
{
    const AVDictionaryEntry *entry = av_dict_get(frame->metadata, text("lavfi.kernel.%s", name), NULL, 0);
    if (!entry)
        FAIL("no result %s", name);
    return entry->value;
}

double result(const AVFrame *frame, const char *name)
{
    return strtod(result_text(frame, name), NULL);
}

Frames *run_repeatedly(const char *description, AVFrame *const *inputs, int count)
{
    Graph *graph = opened_graph(description, inputs);
    Frames *out = outputs_for(graph, inputs, 0, count);
    graph_close(graph);
    return out;
}
