#include "later_filters.h"

#include "descriptor.h"
#include "tool.h"
#include "written_options.h"

static AVFilterContext *filter_after(const Swap *swap, int distance)
{
    AVFilterContext *context = swap->stock;
    const AVFilter *own = context->filter;
    while (distance--) {
        context = context->outputs[0] ? context->outputs[0]->dst : NULL;
        if (!context || context->nb_inputs != 1 || context->nb_outputs != 1 || !context->outputs[0] ||
            (our_filter(context) ? context->filter != own : !may_be_replaced(context)))
            return NULL;
    }
    return context;
}

int later_filter_read(const Swap *swap, int distance, LaterFilter *later)
{
    const AVFilterContext *context = filter_after(swap, distance);
    *later = (LaterFilter){.format = AV_PIX_FMT_NONE};
    if (!context)
        return 0;
    later->name = context->filter->name;
    if (swap->inputs)
        later->format = context->outputs[0]->format;
    return written_options_read(context, NULL, &later->settings);
}

bool later_filter_feeds(const Swap *swap, int distance, const char *name)
{
    return filter_feeds(&(Filter){.log = filter_after(swap, distance)}, name);
}
