#include "supplied.h"

#include "hwctx/driver.h"
#include "plugin/hush.h"
#include "plugin/registry.h"
#include "plugin/stock.h"
#include "plugin/tool.h"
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
        *next = (FilterType){(*twin)->names, "Becomes a cuvf filter.", (*twin)->supplied_options, sizeof(Placeholder),
                             .ops = &placeholder_ops};
        registry_add(next++);
    }
}

static bool is_supplied_by(const AVFilterContext *context, const Twin *twin)
{
    const Filter *filter = our_filter(context);
    if (!twin->supplied_options)
        return false;
    if (filter)
        return filter->type && filter->type->options == twin->supplied_options;
    return !twin->yields_to_stock && is_stock_filter(context, twin->names) && may_be_replaced(context);
}

static int replace(AVFilterContext *old, const Twin *twin)
{
    Swap swap = {.stock = old};
    AVFilterContext *created = NULL;
    int status = twin_adapt(twin, &swap);
    if (status >= 0)
        status = twin_create(twin, &swap, old->graph, old->name, old->hw_device_ctx, &created);
    settings_clear(&swap.settings);
    if (created)
        discard_filter(old, created);
    else if (status >= 0 && our_filter(old))
        return FILTER_ERROR(old->priv, "%s cannot stand in for it: %s.", twin->type->name, swap.reason);
    return status;
}

/* A replacement takes the old filter's place in the list. */
int supplied_replace(AVFilterGraph *graph)
{
    int status = 0;
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        for (const Twin *const *twin = builtin_twins; status >= 0 && *twin; twin++) {
            if (is_supplied_by(graph->filters[i], *twin) && !driver_problem())
                status = replace(graph->filters[i], *twin);
        }
    }
    return status;
}
