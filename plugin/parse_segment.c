/* The avfilter_graph_segment_*() family, which the ffmpeg tool uses from 6.0 on. */
#include "stock.h"

#if HAS_SEGMENTS

#include <string.h>

#include <libavutil/mem.h>

#include "option_table.h"
#include "registry.h"
#include "renaming.h"
#include "scanner.h"
#include "written_options.h"

static AVFilterParams *filter_at(const AVFilterGraphSegment *segment, size_t ordinal)
{
    for (size_t i = 0; i < segment->nb_chains; ordinal -= segment->chains[i++]->nb_filters) {
        if (ordinal < segment->chains[i]->nb_filters)
            return segment->chains[i]->filters[ordinal];
    }
    return NULL;
}

/* The stock parser refuses positional options of a filter that it does not know. */
static int write_name_only(AVBPrint *out, const char *text, const Mention *mention)
{
    av_bprint_append_data(out, text + mention->begin, mention->name_end - mention->begin);
    return 0;
}

static int parse_options(const Mention *mention, AVDictionary **options, void *log)
{
    const char *unread = NULL;
    const int status = split_arguments(mention->arguments, mention->descriptor->type->options, options, &unread);
    if (unread)
        av_log(log, AV_LOG_ERROR, "%s: no option name near '%s'. Write NAME=VALUE.\n", mention->name, unread);
    return status;
}

INTERPOSED int avfilter_graph_segment_parse(AVFilterGraph *graph, const char *graph_str, int flags,
                                            AVFilterGraphSegment **seg)
{
    Scan scan = {0};
    char *renamed;
    char *rewritten = NULL;
    *seg = NULL;
    int status = rename_outdated_filters(graph_str, &renamed);
    graph_str = renamed ? renamed : graph_str;
    if (status >= 0 && !stock_mismatch())
        status = scan_graph(graph_str, &scan);
    if (status >= 0 && scan.count)
        status = scan_rewrite(graph_str, &scan, write_name_only, &rewritten);
    if (status >= 0)
        status = stock()->avfilter_graph_segment_parse(graph, rewritten ? rewritten : graph_str, flags, seg);
    for (int i = 0; status >= 0 && i < scan.count; i++) {
        AVFilterParams *params = filter_at(*seg, scan.mentions[i].ordinal);
        status = params ? parse_options(&scan.mentions[i], &params->opts, graph) : AVERROR(EINVAL);
        if (status < 0)
            avfilter_graph_segment_free(seg);
    }
    scan_free(&scan);
    av_free(renamed);
    av_free(rewritten);
    return status;
}

/* The placeholder is called Parsed_null_N or null@INSTANCE. */
static int swap_in(AVFilterParams *params, const Descriptor *descriptor)
{
    AVFilterContext *placeholder = params->filter;
    const char *null = strstr(placeholder->name, "null");
    char name[128];
    snprintf(name, sizeof(name), "%.*s%s%s", (int)(null - placeholder->name), placeholder->name, descriptor->type->name,
             null + strlen("null"));
    params->filter = avfilter_graph_alloc_filter(placeholder->graph, descriptor_filter(descriptor), name);
    avfilter_free(placeholder);
    return params->filter ? 0 : AVERROR(ENOMEM);
}

/* Creating ours beforehand would shift the numbers in the other filters' names, which commands address. */
INTERPOSED int avfilter_graph_segment_create_filters(AVFilterGraphSegment *seg, int flags)
{
    size_t count = 0;
    while (!stock_mismatch() && filter_at(seg, count))
        count++;
    const Descriptor **ours = av_calloc(count + 1, sizeof(Descriptor *));
    if (!ours)
        return AVERROR(ENOMEM);

    int status = 0;
    for (size_t i = 0; status >= 0 && i < count; i++) {
        AVFilterParams *params = filter_at(seg, i);
        if (!params->filter && (ours[i] = registry_find_quietly(params->filter_name))) {
            av_free(params->filter_name);
            status = (params->filter_name = av_strdup("null")) ? 0 : AVERROR(ENOMEM);
        }
    }
    if (status >= 0)
        status = stock()->avfilter_graph_segment_create_filters(seg, flags);
    for (size_t i = 0; status >= 0 && i < count; i++)
        status = ours[i] ? swap_in(filter_at(seg, i), ours[i]) : 0;
    av_free(ours);
    return status;
}

/* Options that cannot be set stay in the segment, for the stock function to report. */
static int note_options(AVFilterGraphSegment *segment)
{
    int status = avfilter_graph_segment_apply_opts(segment, 0);
    for (size_t i = 0; status >= 0 && filter_at(segment, i); i++)
        status = filter_at(segment, i)->filter ? written_options_note(filter_at(segment, i)->filter) : 0;
    return status == AVERROR_OPTION_NOT_FOUND ? 0 : status;
}

INTERPOSED int avfilter_graph_segment_apply(AVFilterGraphSegment *seg, int flags, AVFilterInOut **inputs,
                                            AVFilterInOut **outputs)
{
    int status = flags ? 0 : avfilter_graph_segment_create_filters(seg, 0);
    if (status >= 0 && !flags && auto_is_asked_for() && !stock_mismatch())
        status = note_options(seg);
    return status < 0 ? status : stock()->avfilter_graph_segment_apply(seg, flags, inputs, outputs);
}

#endif
