#include "supplied.h"

#include <string.h>

#include "gpu.h"
#include "hwctx/driver.h"
#include "plugin/hush.h"
#include "plugin/registry.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "plugin/tool.h"
#include "trial.h"
#include "twins.h"

#define MAX_SUPPLIED 16

static int offer(Filter *filter, FormatOffer *inputs, FormatOffer *output)
{
    (void)inputs, (void)output;
    return FILTER_ERROR(filter, "%s needs a GPU. %s", filter->type->name,
                        driver_problem() ? driver_problem() : "It has to come from a graph's text.");
}

static const FilterOps placeholder_ops = {.offer = offer};

void supplied_register(void)
{
    static FilterType placeholders[MAX_SUPPLIED];
    FilterType *next = placeholders;
    for (const Twin *const *twin = builtin_twins; *twin && next < placeholders + MAX_SUPPLIED; twin++) {
        if (!(*twin)->supplied_options)
            continue;
        if ((*twin)->traits & HAS_STOCK_NAME) {
            registry_add((*twin)->type);
            continue;
        }
        /* Its options may be the twin's own. */
        *next = (FilterType){(*twin)->names, "Becomes a cuvf filter.", (*twin)->supplied_options,
                             FFMAX(sizeof(Placeholder), (*twin)->type->size), .ops = &placeholder_ops};
        registry_add(next++);
    }
}

static bool is_supplied_by(const AVFilterContext *context, const Twin *twin)
{
    const Filter *filter = our_filter(context);
    if (!twin->supplied_options)
        return false;
    if (filter)
        return filter->type && filter->type->ops == &placeholder_ops && filter->type->options == twin->supplied_options;
    return !twin->yields_to_stock && is_stock_filter(context, twin->names) && may_be_replaced(context);
}

static int replace(AVFilterContext *old, const Twin *twin)
{
    Swap swap = {old, twin->names};
    AVFilterContext *created = NULL;
    AVBufferRef *device = old->hw_device_ctx;
    /* FFmpeg's own works without a GPU, and nothing later could bring it back. */
    if (twin->traits & HAS_STOCK_NAME && (twin_is_skipped(twin) || !(device = auto_gpu(NULL, 0))))
        return 0;
    int status = twin_adapt(twin, &swap);
    if (status >= 0 && !swap.reason[0])
        status = twin_create(twin, &swap, old->graph, old->name, device, &created);
    settings_clear(&swap.settings);
    if (twin->traits & HAS_STOCK_NAME && swap.reason[0])
        av_log(NULL, AV_LOG_INFO, "cuvf --auto: FFmpeg's own %s stays: %.*s\n", swap.name,
               (int)strcspn(swap.reason, "\n"), swap.reason);
    if (!created)
        return status < 0 || !our_filter(old)
                   ? status
                   : FILTER_ERROR(old->priv, "%s cannot stand in for it: %s.", twin->type->name, swap.reason);
    discard_filter(old, created);
    for (int i = 0; i < swap.absorbed; i++)
        remove_filter(created->outputs[0]->dst, KEEP_OUTPUT_LINK);
    av_log(NULL, AV_LOG_INFO, "cuvf --auto: supplied on the GPU: %s.\n", swap.name);
    return 1;
}

/* A twin may take in the filters after its own, so those furthest upstream go first. */
static AVFilterContext *first_in_chain(AVFilterContext *context, const Twin *twin)
{
    AVFilterContext *first = context;
    for (unsigned steps = context->graph->nb_filters; steps && context->nb_inputs == 1 && context->inputs[0]; steps--) {
        context = context->inputs[0]->src;
        first = our_filter(context) && is_supplied_by(context, twin) ? context : first;
    }
    return first;
}

/* Returns 1 if it has changed the graph's list. */
static int replace_next(AVFilterGraph *graph)
{
    int status = 0;
    for (unsigned i = 0; !status && i < graph->nb_filters; i++) {
        for (const Twin *const *twin = builtin_twins; !status && *twin; twin++) {
            if (is_supplied_by(graph->filters[i], *twin) && !driver_problem())
                status = replace(first_in_chain(graph->filters[i], *twin), *twin);
        }
    }
    return status;
}

int supplied_replace(AVFilterGraph *graph)
{
    int status;
    while ((status = replace_next(graph)) > 0)
        continue;
    return status;
}

const char *supplied_reason_to_stay(const AVFilterContext *context)
{
    for (const Twin *const *twin = builtin_twins; *twin; twin++) {
        if ((*twin)->traits & HAS_STOCK_NAME && is_stock_filter(context, (*twin)->names))
            return twin_is_skipped(*twin) ? "CUVF_AUTO_SKIP" : "its twin did not start";
    }
    return "no cuvf twin";
}
