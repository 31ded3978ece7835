#include "trial.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "engine/stored_format.h"
#include "plugin/hush.h"
#include "plugin/link_operations.h"
#include "plugin/option_table.h"
#include "plugin/written_options.h"
#include "readers.h"

#define MAX_RENAMED 256

int twin_adapt(const Twin *twin, Swap *swap)
{
    const int status = written_options_read(swap->stock, twin->type, &swap->settings);
    return status < 0 || !twin->adapt ? status : twin->adapt(swap);
}

/* Commands can address a filter by its type's name, and scripts look for that in logs, so the twin takes the stock
 * name. An int is added to its state, for hush(). */
static const Descriptor *under_stock_name(const FilterType *type, const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Descriptor renamed[MAX_RENAMED];
    pthread_mutex_lock(&lock);
    Descriptor *found = renamed;
    while (found < renamed + MAX_RENAMED - 1 && found->type && (found->type != type || found->filter.name != name))
        found++;
    if (!found->type) {
        descriptor_build(found, type);
        found->filter.name = found->class.class_name = name;
        found->class.log_level_offset_offset = found->filter.state_size;
        found->filter.state_size += sizeof(int);
    }
    pthread_mutex_unlock(&lock);
    return found->type == type ? found : NULL;
}

/* libavutil would take an unknown name for an expression, and log an error that nothing can hush. */
static bool knows_choices(const FilterType *type, const AVOption *option, const char *value)
{
    for (const char *rest = value; option->unit && *rest; rest += *rest == '+') {
        char name[64];
        const size_t length = strcspn(rest, "+");
        snprintf(name, sizeof(name), "%.*s", (int)length, rest);
        const AVOption *choice = find_option(type->options, name, true);
        while (choice && strcmp(choice->unit, option->unit) != 0)
            choice = find_option(choice + 1, name, true);
        char *end;
        if (!choice && (strtod(name, &end), *end))
            return false;
        rest += length;
    }
    return true;
}

static int set_options(AVFilterContext *twin, const FilterType *type, const AVDictionary *entries, Swap *insisting)
{
    for (const AVDictionaryEntry *at = NULL; (at = av_dict_get(entries, "", at, AV_DICT_IGNORE_SUFFIX));) {
        const AVOption *option = find_option(type->options, at->key, false);
        int status = AVERROR(EINVAL);
        if (option ? knows_choices(type, option, at->value)
                   : !strcmp(at->key, "enable") && type->flags & FILTER_TIMELINE)
            status = av_opt_set(option ? twin->priv : twin, at->key, at->value, 0);
        if (status == AVERROR(ENOMEM))
            return status;
        if (status < 0 && insisting)
            swap_refuse(insisting, "%s=%.40s is not supported", at->key, at->value);
    }
    return 0;
}

/* The first clause of the twin's own message. */
static void take_refusal(Swap *swap, const char *message)
{
    size_t length = 0;
    while (message[length] && !(strchr(".:", message[length]) && av_isspace(message[length + 1])))
        length++;
    swap_refuse(swap, "%.*s", (int)length, length ? message : "its options are not supported; -v verbose says why");
    if (av_tolower(swap->reason[1]) == swap->reason[1])
        swap->reason[0] = (char)av_tolower(swap->reason[0]);
}

static int take_place(Filter *filter, const Twin *twin, const Swap *swap, unsigned input_count)
{
    StockPlace *place = filter->as_stock = av_mallocz(sizeof(*place) + input_count * sizeof(LinkInfo));
    if (!place)
        return AVERROR(ENOMEM);
    *place = (StockPlace){.twin = twin,
                          .follows_size = twin->traits & FOLLOWS_SIZE,
                          .own = swap->own,
                          .resizes = swap->resizes,
                          .output = swap->output};
    memcpy(place->inputs, swap->inputs, input_count * sizeof(LinkInfo));
    for (unsigned i = 0; i < input_count; i++)
        place->inputs[i].to_twin = true;
    return link_operations_create(&filter->link_operations);
}

static int configure(Filter *filter, const LinkInfo *given, LinkInfo *output)
{
    LinkInfo inputs[FILTER_MAX_INPUTS];
    for (int i = 0; i < filter->input_count; i++) {
        inputs[i] = given[i];
        inputs[i].format = expanded_format(given[i].format);
        inputs[i].to_twin = true;
    }
    *output = given[0];
    output->format = filter->type->flags & FILTER_SOFTWARE_OUTPUT ? filter->as_stock->output.format : AV_PIX_FMT_CUDA;
    output->matrix = AVCOL_SPC_UNSPECIFIED;
    output->range = AVCOL_RANGE_UNSPECIFIED;
    output->frames = NULL;
    return filter->type->ops->configure(filter, inputs, output);
}

static int try_configuring(Filter *filter, Swap *swap)
{
    LinkInfo output;
    const int status = configure(filter, swap->inputs, &output);
    if (status >= 0 && (output.width != swap->output.width || output.height != swap->output.height))
        swap_refuse(swap, "its size would be %dx%d, not %dx%d", output.width, output.height, swap->output.width,
                    swap->output.height);
    else if (status >= 0 && av_cmp_q(output.time_base, swap->output.time_base))
        swap_refuse(swap, "its time base would be %d/%d", output.time_base.num, output.time_base.den);
    return status;
}

static int set_up(AVFilterContext *context, const Twin *twin, Swap *swap, AVBufferRef *device)
{
    const AVFilterContext *stock = swap->stock;
    const unsigned passed = !!(twin->traits & PASSES_SECOND_INPUT);
    const unsigned input_count = stock ? stock->nb_inputs - passed : 1;
    Filter *filter = context->priv;
    if (stock && twin->type->flags & FILTER_RUN_FOR_SCORES)
        filter->unread = unread_after(stock);
    int status = swap->inputs ? take_place(filter, twin, swap, input_count + passed) : 0;
    if (status < 0 || (device && (status = av_buffer_replace(&context->hw_device_ctx, device)) < 0) ||
        (status = set_options(context, twin->type, swap->settings.defaults, NULL)) < 0 ||
        (status = set_options(context, twin->type, swap->settings.given, swap)) < 0 || swap->reason[0] ||
        (status = avfilter_init_dict(context, NULL)) < 0)
        return status;
    if (stock && (context->nb_inputs != input_count || context->nb_outputs != stock->nb_outputs - passed))
        return swap_refuse(swap, "its extra pads are not supported");
    return stock && swap->inputs ? try_configuring(filter, swap) : 0;
}

int twin_create(const Twin *twin, Swap *swap, AVFilterGraph *graph, const char *name, AVBufferRef *device,
                AVFilterContext **created)
{
    const AVFilterContext *stock = swap->stock;
    const Descriptor *descriptor = under_stock_name(twin->type, stock ? stock->filter->name : twin->names);
    AVFilterContext *context =
        descriptor ? avfilter_graph_alloc_filter(graph, descriptor_filter(descriptor), name) : NULL;
    if (!(*created = context))
        return AVERROR(ENOMEM);
    Filter *filter = context->priv;
    Hush kept;
    hush(context, &kept);
    filter->first_error = twin->traits & HAS_STOCK_NAME ? swap->reason : NULL;
    const int status = set_up(context, twin, swap, device);
    filter->first_error = NULL;
    end_hush(context, &kept);
    if (status < 0 && !swap->reason[0])
        take_refusal(swap, filter->as_stock ? filter->as_stock->refusal : "");
    if (swap->reason[0]) {
        discard_filter(context, NULL);
        *created = NULL;
    }
    return 0;
}

int twin_configure(AVFilterContext *twin, const LinkInfo *inputs, AVBufferRef **pool)
{
    Filter *filter = twin->priv;
    LinkInfo output;
    Hush kept;
    hush(twin, &kept);
    const int status = configure(filter, inputs, &output);
    end_hush(twin, &kept);
    if (status < 0)
        av_log(twin, AV_LOG_ERROR, "%s",
               filter->as_stock->refusal[0] ? filter->as_stock->refusal : "Cannot be set up on the GPU.\n");
    *pool = output.frames;
    return status;
}
