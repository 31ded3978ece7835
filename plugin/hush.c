#include "hush.h"

#include "descriptor.h"
#include "relink.h"

#define QUIETER (AV_LOG_VERBOSE - AV_LOG_ERROR)

static void set_state_level(const AVFilterContext *context, int level)
{
    if (our_filter(context) && context->filter->priv_class->log_level_offset_offset)
        *(int *)((char *)context->priv + context->filter->priv_class->log_level_offset_offset) = level;
}

/* A class lowers the level of messages by naming an int to add, and this one is idle. */
void hush(AVFilterContext *context, Hush *kept)
{
    *kept = (Hush){*context->av_class, context->av_class, context->extra_hw_frames};
    kept->class.log_level_offset_offset = offsetof(AVFilterContext, extra_hw_frames);
    context->av_class = &kept->class;
    context->extra_hw_frames = QUIETER;
    set_state_level(context, QUIETER);
}

void end_hush(AVFilterContext *context, const Hush *kept)
{
    context->av_class = kept->usual;
    context->extra_hw_frames = kept->extra_frames;
    set_state_level(context, 0);
}

void discard_filter(AVFilterContext *context, AVFilterContext *replacement)
{
    Hush kept;
    hush(context, &kept);
    if (replacement)
        replace_filter(context, replacement);
    else
        avfilter_free(context);
}
