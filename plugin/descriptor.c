/* No filter has an activate callback: libavfilter's default scheduler drives them through their pads. */
#include "descriptor.h"

#include <string.h>

#include <libavutil/mem.h>

#include "link_operations.h"
#include "neighbours.h"
#include "numbers.h"
#include "palette.h"
#include "stats.h"
#include "stock.h"
#include "twin.h"

#define PAD_NAME_SIZE 16

static int init(AVFilterContext *context)
{
    Filter *filter = context->priv;
    filter->type = ((const Descriptor *)context->filter)->type;
    filter->log = context;
    filter->input_count = (int)context->nb_inputs;
    filter->output_count = (int)context->nb_outputs;
    USE_DECIMAL_POINTS(filter->type);
    return filter->type->ops->init ? filter->type->ops->init(filter) : 0;
}

static void uninit(AVFilterContext *context)
{
    Filter *filter = context->priv;
    USE_DECIMAL_POINTS(filter->type);
    stats_report(filter);
    if (filter->type && filter->type->ops->uninit)
        filter->type->ops->uninit(filter);
    link_operations_free(&filter->link_operations);
    av_freep(&filter->as_stock);
}

static int query_configurations(const AVFilterContext *context, void *input_configurations, void *output_configurations)
{
    Filter *filter = context->priv;
    USE_DECIMAL_POINTS(filter->type);
    FormatOffer inputs = {0};
    FormatOffer output = {.matrix = AVCOL_SPC_UNSPECIFIED, .range = AVCOL_RANGE_UNSPECIFIED};
    link_operations_free(&filter->link_operations);
    int status = link_operations_create(&filter->link_operations);
    if (status >= 0)
        status = filter->type->ops->offer(filter, &inputs, &output);
    /* Inputs that shared one list would have to agree on a format. */
    for (int i = 0; status >= 0 && i < (filter->inputs_agree ? 1 : filter->input_count); i++)
        status = link_offer(filter->log, &inputs, i, input_configurations, output_configurations);
    if (status < 0)
        return status;
    return link_offer(filter->log, &output, THE_OUTPUT, input_configurations, output_configurations);
}

static int query_context(AVFilterContext *context)
{
    return query_configurations(context, NULL, NULL);
}

/* Another output of the filter that is configured already, or NULL. */
static AVFilterLink *configured_sibling(const Filter *filter, const AVFilterLink *link)
{
    for (int i = 0; i < filter->output_count; i++) {
        if (link->src->outputs[i] != link && link->src->outputs[i]->w)
            return link->src->outputs[i];
    }
    return NULL;
}

static int configure(AVFilterLink *link)
{
    Filter *filter = link->src->priv;
    USE_DECIMAL_POINTS(filter->type);
    AVFilterLink *sibling = configured_sibling(filter, link);
    if (sibling) {
        const LinkInfo alike = link_read(filter->link_operations, sibling);
        return link_write(filter->link_operations, link, &alike);
    }
    LinkInfo inputs[FILTER_MAX_INPUTS] = {0};
    int status = 0;
    for (int i = 0; status >= 0 && i < filter->input_count && filter_is_users(filter); i++)
        status = keep_palette_alpha(link->src->inputs[i]);
    for (int i = 0; status >= 0 && i < filter->input_count; i++) {
        inputs[i] = link_read(filter->link_operations, link->src->inputs[i]);
        status = apply_upstream_crop(filter->link_operations, link->src->inputs[i], &inputs[i]);
    }
    const LinkInfo negotiated = link_read(filter->link_operations, link);
    LinkInfo output = inputs[0];
    output.format = negotiated.format;
    output.matrix = negotiated.matrix;
    output.range = negotiated.range;
    output.frames = NULL;
    if (status < 0 || (status = filter->type->ops->configure(filter, inputs, &output)) < 0)
        return status;
    return link_write(filter->link_operations, link, &output);
}

static int receive(AVFilterLink *link, AVFrame *frame)
{
    Filter *filter = link->dst->priv;
    USE_DECIMAL_POINTS(filter->type);
    return filter->type->ops->receive(filter, pad_index(link->dst->input_pads, link->dstpad), frame);
}

static int request(AVFilterLink *link)
{
    Filter *filter = link->src->priv;
    USE_DECIMAL_POINTS(filter->type);
    return filter->type->ops->request(filter);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is libavfilter's
static int command(AVFilterContext *context, const char *name, const char *value, char *reply, int size, int flags)
{
    (void)reply, (void)size, (void)flags;
    Filter *filter = context->priv;
    USE_DECIMAL_POINTS(filter->type);
    if (!av_opt_find(filter, name, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);

    uint8_t *previous = NULL;
    int status = av_opt_get(filter, name, AV_OPT_ALLOW_NULL, &previous);
    if (status >= 0 && ((status = av_opt_set(filter, name, value, 0)) < 0 ||
                        (status = filter->type->ops->options_changed(filter)) < 0)) {
        av_opt_set(filter, name, (const char *)previous, 0);
        filter->type->ops->options_changed(filter);
    }
    av_free(previous);
    return status;
}

static bool has_commands(const FilterType *type)
{
    const AVOption *option = type->options;
    while (option && option->name && !(option->flags & AV_OPT_FLAG_RUNTIME_PARAM))
        option++;
    return option && option->name;
}

static PrivatePad input_pad(const char *name)
{
    return (PrivatePad){.name = name, .type = AVMEDIA_TYPE_VIDEO, .receive = receive};
}

void descriptor_build(Descriptor *descriptor, const FilterType *type)
{
    const bool dynamic = type->flags & FILTER_DYNAMIC_INPUTS;
    const bool grows = dynamic || type->flags & FILTER_MAY_ADD_INPUT;
    const bool forks = type->flags & FILTER_DYNAMIC_OUTPUTS;
    *descriptor = (Descriptor){
        .filter = {.name = type->name,
                   .description = type->description,
                   .inputs = dynamic ? NULL : descriptor->inputs,
                   .outputs = forks ? NULL : &descriptor->output,
                   .class = &descriptor->class,
                   .flags = (grows ? AVFILTER_FLAG_DYNAMIC_INPUTS : 0) | (forks ? AVFILTER_FLAG_DYNAMIC_OUTPUTS : 0) |
                            (type->flags & FILTER_TIMELINE ? AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL : 0),
                   .input_count = dynamic ? 0 : 1 + !!type->input_names[1],
                   .output_count = !forks,
                   .query_kind = private_filter(stock()->avfilter_get_by_name("format"))->query_kind,
                   .init = init,
                   .uninit = uninit,
                   .state_size = (int)type->size,
                   /* From FFmpeg 9.1, `null` has the flags that let sizes and formats change in mid-stream. */
                   .internal_flags =
                       SETS_OWN_FRAMES_CONTEXT | private_filter(stock()->avfilter_get_by_name("null"))->internal_flags,
                   .command = has_commands(type) ? command : NULL},
        .type = type,
        .class = {.class_name = type->name,
                  .item_name = av_default_item_name,
                  .option = type->options,
                  .version = LIBAVUTIL_VERSION_INT,
                  .category = AV_CLASS_CATEGORY_FILTER},
        .inputs = {input_pad(type->input_names[0] ? type->input_names[0] : "default"), input_pad(type->input_names[1])},
        .output = {.name = "default",
                   .type = AVMEDIA_TYPE_VIDEO,
                   .request = type->ops->request ? request : NULL,
                   .configure = configure},
    };
    if (descriptor->filter.query_kind == QUERY_CONTEXT)
        descriptor->filter.query.context = query_context;
    else
        descriptor->filter.query.configurations = query_configurations;
#ifdef AVFILTER_FLAG_HWDEVICE
    descriptor->filter.flags |= AVFILTER_FLAG_HWDEVICE;
#endif
}

Filter *our_filter(const AVFilterContext *context)
{
    return private_filter(context->filter)->init == init ? context->priv : NULL;
}

void filter_log_error(const Filter *filter, const char *format, ...)
{
    char *kept = filter->as_stock ? filter->as_stock->refusal : filter->first_error;
    va_list arguments;
    if (kept && !kept[0]) {
        va_start(arguments, format);
        vsnprintf(kept, REASON_SIZE, format, arguments);
        va_end(arguments);
    }
    va_start(arguments, format);
    av_vlog(filter->log, AV_LOG_ERROR, format, arguments);
    va_end(arguments);
}

static int add_pads(PrivatePad model, int count, AVFilterPad **added, AVFilterLink ***links)
{
    /* The names follow the pads in one block, which libavfilter frees. */
    PrivatePad *pads = av_calloc(count, sizeof(*pads) + PAD_NAME_SIZE);
    *added = (AVFilterPad *)pads;
    *links = av_calloc(count, sizeof(AVFilterLink *));
    if (!pads || !*links)
        return AVERROR(ENOMEM);
    for (int i = 0; i < count; i++) {
        char *name = (char *)(pads + count) + (ptrdiff_t)i * PAD_NAME_SIZE;
        snprintf(name, PAD_NAME_SIZE, "%.6s%d", model.name, (uint16_t)i);
        pads[i] = model;
        pads[i].name = name;
    }
    return 0;
}

int filter_add_inputs(Filter *filter, int count)
{
    AVFilterContext *context = filter->log;
    const int status = add_pads(input_pad("input"), count, &context->input_pads, &context->inputs);
    context->nb_inputs = filter->input_count = status < 0 ? 0 : count;
    return status;
}

/* A program may have linked the first already. */
int filter_add_second_input(Filter *filter)
{
    AVFilterContext *context = filter->log;
    AVFilterLink *first = context->inputs[0];
    AVFilterPad *pads;
    AVFilterLink **links;
    const int status = add_pads(input_pad("input"), 2, &pads, &links);
    if (status >= 0) {
        FFSWAP(AVFilterPad *, pads, context->input_pads);
        FFSWAP(AVFilterLink **, links, context->inputs);
        context->nb_inputs = filter->input_count = 2;
        if ((context->inputs[0] = first))
            first->dstpad = context->input_pads;
    }
    av_free(pads);
    av_free(links);
    return status;
}

int filter_add_outputs(Filter *filter, int count)
{
    AVFilterContext *context = filter->log;
    PrivatePad model = ((const Descriptor *)context->filter)->output;
    model.name = "output";
    const int status = add_pads(model, count, &context->output_pads, &context->outputs);
    context->nb_outputs = filter->output_count = status < 0 ? 0 : count;
    return status;
}

bool filter_is_disabled(const Filter *filter)
{
    return ((const AVFilterContext *)filter->log)->is_disabled;
}

AVBufferRef *filter_user_device(const Filter *filter)
{
    return ((const AVFilterContext *)filter->log)->hw_device_ctx;
}

void filter_drop_link_side_data(Filter *filter, bool (*is_stale)(enum AVFrameSideDataType type))
{
#if HAS_LINK_SIDE_DATA
    AVFilterLink *link = ((AVFilterContext *)filter->log)->outputs[0];
    for (int i = 0; !filter->as_stock && i < link->nb_side_data;) {
        const enum AVFrameSideDataType type = link->side_data[i]->type;
        if (is_stale(type))
            av_frame_side_data_remove(&link->side_data, &link->nb_side_data, type);
        else
            i++;
    }
#else
    (void)filter, (void)is_stale;
#endif
}

int filter_add_link_side_data(Filter *filter, enum AVFrameSideDataType type, const void *data, size_t size)
{
#if HAS_LINK_SIDE_DATA
    if (filter->as_stock)
        return 0;
    AVFilterLink *link = ((AVFilterContext *)filter->log)->outputs[0];
    AVFrameSideData *added =
        av_frame_side_data_new(&link->side_data, &link->nb_side_data, type, size, AV_FRAME_SIDE_DATA_FLAG_UNIQUE);
    if (!added)
        return AVERROR(ENOMEM);
    memcpy(added->data, data, size);
#else
    (void)filter, (void)type, (void)data, (void)size;
#endif
    return 0;
}
