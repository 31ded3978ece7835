#include "twins.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

#include "engine/importer.h"
#include "hwctx/device.h"
#include "hwctx/pool.h"
#include "plugin/registry.h"
#include "plugin/relink.h"
#include "plugin/stock.h"
#include "roles.h"
#include "scaler.h"
#include "settings.h"

#define MAX_DISGUISES 128
/* A refusal is no error here, so its message is shown only at -v verbose. */
#define QUIETER (AV_LOG_VERBOSE - AV_LOG_ERROR)

void give_reason(Reason *reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!reason->text[0])
        vsnprintf(reason->text, sizeof(reason->text), format, arguments);
    va_end(arguments);
}

const FilterType *twin_type(const AVFilterContext *stock)
{
    char name[64];
    snprintf(name, sizeof(name), "%s_cuvf", stock->filter->name);
    const Descriptor *descriptor = our_filter(stock) ? NULL : registry_find_quietly(name);
    return descriptor ? descriptor->type : NULL;
}

/* Commands can address a filter by its type's name, so the twin takes the stock name. An int is added
 * to its state, through which set_up_quietly() lowers the level of its messages. */
static const Descriptor *disguise(const FilterType *type, const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Descriptor disguises[MAX_DISGUISES];
    pthread_mutex_lock(&lock);
    Descriptor *found = disguises;
    while (found < disguises + MAX_DISGUISES - 1 && found->type && (found->type != type || found->filter.name != name))
        found++;
    if (!found->type) {
        descriptor_build(found, type);
        found->filter.name = name;
        found->class.log_level_offset_offset = found->filter.state_size;
        found->filter.state_size += sizeof(int);
    }
    pthread_mutex_unlock(&lock);
    return found->type == type ? found : NULL;
}

/* Lowers the level of a filter's messages for as long as `class` lasts. The offset needs an int, and this one is idle.
 */
static void quieten(AVFilterContext *context, AVClass *class)
{
    *class = *context->av_class;
    class->log_level_offset_offset = offsetof(AVFilterContext, extra_hw_frames);
    context->av_class = class;
    context->extra_hw_frames = QUIETER;
}

static int set_up_quietly(AVFilterContext *twin, const AVDictionary *settings, Reason *reason)
{
    const AVClass *usual = twin->av_class;
    AVClass quiet;
    const int extra_frames = twin->extra_hw_frames;
    int *state_offset = (int *)((char *)twin->priv + twin->filter->priv_class->log_level_offset_offset);
    quieten(twin, &quiet);
    *state_offset = QUIETER;
    ((Filter *)twin->priv)->as_stock = true;

    int status = 0;
    for (const AVDictionaryEntry *entry = NULL;
         status >= 0 && (entry = av_dict_get(settings, "", entry, AV_DICT_IGNORE_SUFFIX));) {
        if ((status = av_opt_set(twin, entry->key, entry->value, AV_OPT_SEARCH_CHILDREN)) < 0)
            give_reason(reason, "%s=%s is not supported", entry->key, entry->value);
    }
    if (status >= 0 && (status = avfilter_init_dict(twin, NULL)) < 0)
        give_reason(reason, "its options are not supported; -v verbose says why");

    twin->av_class = usual;
    twin->extra_hw_frames = extra_frames;
    *state_offset = 0;
    return status;
}

static pthread_once_t default_device_tried = PTHREAD_ONCE_INIT;
static bool default_device_works;

static void try_default_device(void)
{
    AVBufferRef *device;
    default_device_works = gpu_device_default(&device, 0, NULL) >= 0;
    if (!default_device_works)
        av_log(NULL, AV_LOG_WARNING, "cuvf --auto: everything stays on the CPU.\n");
}

/* A GPU that is full or taken shows only when it is opened, which is put off until a filter would use it. */
static bool has_usable_gpu(const AVFilterContext *stock)
{
    bool has_device = gpu_device_is_cuda(stock->hw_device_ctx);
    for (unsigned i = 0; i < stock->graph->nb_filters; i++)
        has_device |= makes_cuda_frames(stock->graph->filters[i]);
    return has_device || (!pthread_once(&default_device_tried, try_default_device) && default_device_works);
}

int replace_with(AVFilterContext **stock, const FilterType *type, const AVDictionary *settings, Reason *reason)
{
    AVFilterContext *old = *stock;
    if (!our_filter(old) && !may_be_replaced(old))
        give_reason(reason, "the program made it by hand");
    else if (!has_usable_gpu(old))
        give_reason(reason, "the GPU cannot be opened");
    if (reason->text[0])
        return 0;

    const Descriptor *descriptor = disguise(type, old->filter->name);
    AVFilterContext *twin =
        descriptor ? avfilter_graph_alloc_filter(old->graph, descriptor_filter(descriptor), old->name) : NULL;
    if (!twin)
        return AVERROR(ENOMEM);
    const int status = set_up_quietly(twin, settings, reason);
    if (status >= 0 && (twin->nb_inputs != old->nb_inputs || twin->nb_outputs != old->nb_outputs))
        give_reason(reason, "its extra pads are not supported");
    if (reason->text[0]) {
        avfilter_free(twin);
        return status == AVERROR(ENOMEM) ? status : 0;
    }
    FFSWAP(AVBufferRef *, twin->hw_device_ctx, old->hw_device_ctx);
    /* Some print their totals as they are freed, which would be zeros. */
    AVClass quiet;
    quieten(old, &quiet);
    replace_filter(old, twin);
    *stock = twin;
    return 0;
}

/* Some stock filters fill in one option from another as they start. */
static void drop_derived_settings(const AVFilterContext *stock, AVDictionary **settings)
{
    if (is_stock_filter(stock, "overlay"))
        settings_drop(settings, "format"); /* negotiation has already converted the main picture */
    if (is_stock_filter(stock, "fade") && setting(*settings, "duration"))
        settings_drop(settings, "nb_frames");
    if (is_stock_filter(stock, "drawtext") && setting(*settings, "textfile"))
        settings_drop(settings, "text");
    if (is_stock_filter(stock, "xstack") && setting(*settings, "grid"))
        settings_drop(settings, "inputs");
}

/* The stock crop pushes an area back into the picture from any distance. */
static int clip_place(AVDictionary **settings, const char *name, const char *side)
{
    if (!setting(*settings, name))
        return 0;
    char *clipped = av_asprintf("clip(%s,0,%s)", setting(*settings, name), side);
    return clipped ? av_dict_set(settings, name, clipped, AV_DICT_DONT_STRDUP_VAL) : AVERROR(ENOMEM);
}

static int translate_settings(const AVFilterContext *stock, AVDictionary **settings)
{
    if (is_stock_filter(stock, "colorspace") && setting(*settings, "format"))
        return av_dict_set(settings, "format", av_get_pix_fmt_name(stored_format(stock->outputs[0]->format)), 0);
    /* The stock filter's init adds an even number to this one. */
    if (is_stock_filter(stock, "interlace") && setting(*settings, "scan"))
        return av_dict_set_int(settings, "scan", strtol(setting(*settings, "scan"), NULL, 10) % 2, 0);
    if (!is_stock_filter(stock, "crop"))
        return 0;
    const int status = clip_place(settings, "x", "iw");
    return status < 0 ? status : clip_place(settings, "y", "ih");
}

/* Links have no sizes yet, so only a plain number can be seen to be too large. */
static void check_sides(const AVDictionary *settings, Reason *reason)
{
    static const char *const names[] = {"w", "h", "width", "height"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(names); i++) {
        char *end;
        const char *side = setting(settings, names[i]);
        if (side && strtod(side, &end) > GPU_MAX_SIDE && !*end)
            give_reason(reason, "a side over %d is not supported", GPU_MAX_SIDE);
    }
}

static void check_link(const AVFilterLink *link, Reason *reason)
{
    Layout layout;
    if (link->type != AVMEDIA_TYPE_VIDEO || !layout_of(link->format, &layout))
        give_reason(reason, "%s frames are not supported", av_get_pix_fmt_name(link->format));
}

static bool link_is_premultiplied(const AVFilterLink *link)
{
#if HAS_LINK_ALPHA_MODE
    return links_have_alpha_mode() && link->alpha_mode == AVALPHA_MODE_PREMULTIPLIED;
#else
    (void)link;
    return false;
#endif
}

/* In YUV the stock overlay draws premultiplied pictures too dark: even an opaque one loses 16 levels. */
static void check_overlay(const AVFilterContext *stock, const AVDictionary *settings, Reason *reason)
{
    const char *alpha = setting(settings, "alpha");
    if (is_stock_filter(stock, "overlay") &&
        !(av_pix_fmt_desc_get(stock->inputs[0]->format)->flags & AV_PIX_FMT_FLAG_RGB) &&
        ((alpha && !strcmp(alpha, "premultiplied")) || link_is_premultiplied(stock->inputs[1])))
        give_reason(reason, "premultiplied YUV would look different");
}

/* The stock fieldmatch looks at all chroma as if it were 4:2:0, and so decides otherwise. */
static void check_fieldmatch(const AVFilterContext *stock, const AVDictionary *settings, Reason *reason)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(stock->inputs[0]->format);
    if (is_stock_filter(stock, "fieldmatch") &&
        (!format->log2_chroma_w || (!format->log2_chroma_h && setting(settings, "chroma"))))
        give_reason(reason, "%s might be matched differently", format->name);
}

int replace_with_twin(AVFilterContext **stock, Reason *reason)
{
    const FilterType *type = twin_type(*stock);
    if (!type) {
        give_reason(reason, "no cuvf twin");
        return 0;
    }
    for (unsigned i = 0; i < (*stock)->nb_inputs; i++)
        check_link((*stock)->inputs[i], reason);
    check_link((*stock)->outputs[0], reason);
    if (reason->text[0])
        return 0;

    AVDictionary *settings = NULL;
    int status = settings_read(*stock, type, &settings);
    drop_derived_settings(*stock, &settings);
    check_sides(settings, reason);
    check_overlay(*stock, settings, reason);
    check_fieldmatch(*stock, settings, reason);
    if (status >= 0 && !reason->text[0] && (status = translate_settings(*stock, &settings)) >= 0)
        status = is_stock_filter(*stock, "scale") ? replace_scaler(stock, &settings, reason)
                                                  : replace_with(stock, type, settings, reason);
    av_dict_free(&settings);
    return status;
}
