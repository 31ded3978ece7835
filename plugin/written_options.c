#include "written_options.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/mem.h>

#include "descriptor.h"
#include "hush.h"
#include "numbers.h"
#include "option_table.h"
#include "private_graph.h"
#include "stock.h"
#include "tool.h"

typedef struct Note {
    struct Note *next;
    const AVFilterGraph *graph;
    const AVFilterContext *context;
    const AVFilter *type;
    StockSettings settings; /* with choices by number */
} Note;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Note *notes;

static bool is_alias(void *owner, const AVOption *option)
{
    const AVOption *first = NULL;
    while ((first = av_opt_next(owner, first)) && (first->type == AV_OPT_TYPE_CONST || first->offset != option->offset))
        continue;
    return first != option;
}

/* FFmpeg warns at each reading or setting of one. */
static bool is_deprecated(const AVOption *option)
{
    return option && option->flags & AV_OPT_FLAG_DEPRECATED;
}

static int read_value(void *owner, const AVOption *option, AVDictionary **entries)
{
    const int flags = AV_DICT_MATCH_CASE | AV_DICT_DONT_OVERWRITE;
    if (is_deprecated(option))
        return av_dict_set(entries, option->name, "", flags);
    double number;
    if (option->type == AV_OPT_TYPE_DOUBLE || option->type == AV_OPT_TYPE_FLOAT) {
        /* av_opt_get() would round it to six decimals. */
        char text[32];
        if (av_opt_get_double(owner, option->name, 0, &number) < 0 || isnan(number))
            return 0;
        snprintf(text, sizeof(text), "%.17g", number);
        return av_dict_set(entries, option->name, text, flags);
    }
    uint8_t *value = NULL;
    int status = av_opt_get(owner, option->name, AV_OPT_ALLOW_NULL, &value);
    if (status >= 0 && value)
        status = av_dict_set(entries, option->name, (const char *)value, flags);
    av_free(value);
    return status == AVERROR(ENOMEM) ? status : 0;
}

static int read_object(void *owner, StockSettings *settings)
{
    int status = 0;
    for (const AVOption *option = NULL; status >= 0 && (option = av_opt_next(owner, option));) {
        if (option->type != AV_OPT_TYPE_CONST && !is_alias(owner, option))
            status = read_value(owner, option,
                                av_opt_is_set_to_default(owner, option) > 0 ? &settings->defaults : &settings->given);
    }
    for (void *child = NULL; status >= 0 && (child = av_opt_child_next(owner, child));)
        status = *(const AVClass **)child ? read_object(child, settings) : 0;
    return status;
}

static int read_context(const AVFilterContext *context, StockSettings *settings)
{
    USE_DECIMAL_POINTS(NULL);
    return context->filter->priv_class ? read_object(context->priv, settings) : 0;
}

/* Before FFmpeg 6.0 some options belong to no object until init. They are kept as they are. */
static int set_arguments(AVFilterContext *context, const char *arguments, StockSettings *settings)
{
    AVDictionary *entries = NULL;
    int status = split_arguments(arguments, context->filter->priv_class->option, &entries, NULL);
    for (const AVDictionaryEntry *at = NULL;
         status >= 0 && (at = av_dict_get(entries, "", at, AV_DICT_IGNORE_SUFFIX));) {
        if (av_opt_find(context, at->key, NULL, 0, 0))
            continue;
        status = is_deprecated(av_opt_find(context->priv, at->key, NULL, 0, AV_OPT_SEARCH_CHILDREN))
                     ? AVERROR_OPTION_NOT_FOUND
                     : av_opt_set(context->priv, at->key, at->value, AV_OPT_SEARCH_CHILDREN);
        if (status == AVERROR_OPTION_NOT_FOUND)
            status = settings_put(settings, at->key, at->value);
    }
    av_dict_free(&entries);
    return status;
}

/* Gives the arguments to another instance, which is never initialised. `first` come before them. */
static int read_arguments(const AVFilterContext *like, const char *first, const char *arguments,
                          StockSettings *settings)
{
    if (!like->filter->priv_class)
        return 0;
    AVFilterGraph *graph = private_graph();
    AVFilterContext *context = graph ? avfilter_graph_alloc_filter(graph, like->filter, "cuvf") : NULL;
    int status = context ? set_arguments(context, first, settings) : AVERROR(ENOMEM);
    if (status >= 0 && (status = set_arguments(context, arguments, settings)) >= 0)
        status = read_context(context, settings);
    if (context)
        discard_filter(context, NULL);
    stock()->avfilter_graph_free(&graph);
    return status;
}

/* What cannot be read is not noted, and is later read from the filter itself. */
static int keep(const AVFilterContext *context, StockSettings *settings, int status)
{
    Note *note = status >= 0 ? av_malloc(sizeof(*note)) : NULL;
    if (!note) {
        settings_clear(settings);
        return status >= 0 || status == AVERROR(ENOMEM) ? AVERROR(ENOMEM) : 0;
    }
    pthread_mutex_lock(&lock);
    *note = (Note){notes, context->graph, context, context->filter, *settings};
    notes = note;
    pthread_mutex_unlock(&lock);
    return 0;
}

static bool is_wanted(const AVFilterContext *context)
{
    return auto_is_asked_for() && !stock_mismatch() && context->nb_inputs && !our_filter(context) &&
           avfilter_pad_get_type(context->input_pads, 0) == AVMEDIA_TYPE_VIDEO;
}

int written_options_note(const AVFilterContext *context)
{
    StockSettings settings = {0};
    return auto_is_asked_for() && !our_filter(context) ? keep(context, &settings, read_context(context, &settings)) : 0;
}

/* The parsers give each scaler the graph's options. The oldest leaves them out if the text has flags of its own. */
int written_options_note_text(const AVFilterContext *context, const char *arguments)
{
    const bool inherits =
        is_stock_filter(context, "scale") && (HAS_SEGMENTS || !arguments || !strstr(arguments, "flags"));
    const char *first = inherits ? context->graph->scale_sws_opts : NULL;
    StockSettings settings = {0};
    return is_wanted(context) ? keep(context, &settings, read_arguments(context, first, arguments, &settings)) : 0;
}

INTERPOSED int avfilter_graph_create_filter(AVFilterContext **filt_ctx, const AVFilter *filt, const char *name,
                                            const char *args, void *opaque, AVFilterGraph *graph_ctx)
{
    const int status = stock()->avfilter_graph_create_filter(filt_ctx, filt, name, args, opaque, graph_ctx);
    StockSettings settings = {0};
    if (status < 0 || !is_wanted(*filt_ctx))
        return status;
    return keep(*filt_ctx, &settings, read_arguments(*filt_ctx, NULL, args, &settings));
}

static int find(const AVFilterContext *context, StockSettings *settings)
{
    pthread_mutex_lock(&lock);
    const Note *note = notes;
    while (note && (note->context != context || note->graph != context->graph || note->type != context->filter))
        note = note->next;
    int status = note ? av_dict_copy(&settings->given, note->settings.given, AV_DICT_MATCH_CASE) : 0;
    if (note && status >= 0)
        status = av_dict_copy(&settings->defaults, note->settings.defaults, AV_DICT_MATCH_CASE);
    pthread_mutex_unlock(&lock);
    if (note)
        return status;
    return is_inserted_conversion(context) ? read_arguments(context, NULL, context->graph->scale_sws_opts, settings)
                                           : read_context(context, settings);
}

static bool has_choice(const FilterType *type, const char *name)
{
    return type && find_option(type->options, name, true);
}

static void write_choices(AVBPrint *text, void *owner, const AVOption *option, int64_t value, const FilterType *reader)
{
    const char *best = NULL;
    for (const AVOption *choice = NULL; (choice = av_opt_next(owner, choice));) {
        if (choice->type != AV_OPT_TYPE_CONST || strcmp(choice->unit, option->unit) != 0)
            continue;
        const int64_t bits = choice->default_val.i64;
        if (option->type == AV_OPT_TYPE_FLAGS && bits && (value & bits) == bits)
            av_bprintf(text, "%s%s", text->len ? "+" : "", choice->name);
        else if (bits == value && (!best || (reader && !has_choice(reader, best))))
            best = choice->name;
    }
    if (!text->len && best)
        av_bprintf(text, "%s", best);
}

/* A number may mean something else to the twin. */
static int name_choices(const AVFilterContext *context, const FilterType *reader, AVDictionary **entries)
{
    AVDictionary *named = NULL;
    int status = 0;
    for (const AVDictionaryEntry *at = NULL;
         status >= 0 && (at = av_dict_get(*entries, "", at, AV_DICT_IGNORE_SUFFIX));) {
        void *owner;
        const AVOption *option = av_opt_find2(context->priv, at->key, NULL, 0, AV_OPT_SEARCH_CHILDREN, &owner);
        char *end;
        const int64_t number = strtoll(at->value, &end, 0);
        AVBPrint text;
        av_bprint_init(&text, 0, AV_BPRINT_SIZE_AUTOMATIC);
        if (option && option->unit && option->type != AV_OPT_TYPE_STRING && !*end)
            write_choices(&text, owner, option, number, reader);
        status = av_dict_set(&named, at->key, text.len ? text.str : at->value, AV_DICT_MATCH_CASE);
    }
    av_dict_free(entries);
    *entries = named;
    return status;
}

int written_options_read(const AVFilterContext *context, const FilterType *reader, StockSettings *settings)
{
    int status = find(context, settings);
    if (status < 0 || (status = name_choices(context, reader, &settings->given)) < 0 ||
        (status = name_choices(context, reader, &settings->defaults)) < 0)
        return status;
    return context->enable_str ? settings_put(settings, "enable", context->enable_str) : 0;
}

void written_options_forget(const AVFilterGraph *graph)
{
    pthread_mutex_lock(&lock);
    for (Note **place = &notes; *place;) {
        Note *note = *place;
        if (note->graph != graph) {
            place = &note->next;
            continue;
        }
        *place = note->next;
        settings_clear(&note->settings);
        av_free(note);
    }
    pthread_mutex_unlock(&lock);
}
