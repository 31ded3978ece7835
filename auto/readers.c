#include "readers.h"

#include <libavutil/avstring.h>

#include "borders.h"
#include "command_line.h"
#include "plugin/descriptor.h"
#include "plugin/stock.h"
#include "plugin/tool.h"
#include "roles.h"
#include "twins.h"

/* Filters are known by name, so any other may read anything. */
static Unread unread_by(const AVFilterContext *context)
{
    if (is_stock_filter(context, "nullsink"))
        return FLAGS_UNREAD;
    if (is_stock_filter(context, "buffersink")) {
        /* The tool can take key frames from scdet's metadata, and hand frames to a decoder of its own. */
        if (!is_tool_output(context) || tool_has_option("force_key_frames,dec"))
            return ALL_READ;
        return outputs_are_discarded() ? FLAGS_UNREAD : METADATA_UNREAD;
    }
    if (av_match_name(context->filter->name, "metadata,drawtext"))
        return ALL_READ;
    /* These may go by whether a frame is interlaced. */
    if (av_match_name(context->filter->name, "select,setpts,idet"))
        return METADATA_UNREAD;
    const Twin *twin = twin_for(context);
    if (passes_frames_on(context) || is_removable_download(context) || compares_as_stock(context) ||
        (twin && twin->type->flags & FILTER_RUN_FOR_SCORES))
        return FLAGS_UNREAD;
    return twin || is_inserted_upload(context) ? METADATA_UNREAD : ALL_READ;
}

/* The steps that are left bound the walk, since branches may meet again. */
static Unread walk(const AVFilterContext *context, unsigned *steps)
{
    Unread least = FLAGS_UNREAD;
    for (unsigned i = 0; least != ALL_READ && i < context->nb_outputs; i++) {
        const AVFilterLink *link = context->outputs[i];
        if (!link || !*steps)
            return ALL_READ;
        if (link->type != AVMEDIA_TYPE_VIDEO)
            continue;
        --*steps;
        const Unread own = unread_by(link->dst);
        const Unread later = walk(link->dst, steps);
        least = FFMIN3(least, own, later);
    }
    return least;
}

Unread unread_after(const AVFilterContext *context)
{
    return walk(context, &(unsigned){4 * context->graph->nb_filters});
}
