/* The avfilter_graph_parse*() family. The stock parser cannot see our names, so it builds the graph with a placeholder
 * for each, which keeps its own label matching, and ours are then linked in their place. */
#include <string.h>

#include <libavutil/mem.h>

#include "private_graph.h"
#include "relink.h"
#include "renaming.h"
#include "scanner.h"
#include "stock.h"
#include "written_options.h"

typedef struct Parse {
    AVFilterGraph *graph;
    Scan scan;
    char *renamed, *rewritten;
    const char *text;    /* for the stock parser */
    unsigned first_slot; /* in the graph's list, of the text's filters */
} Parse;

static int count_pads(const Mention *mention, unsigned *inputs, unsigned *outputs)
{
    *inputs = mention->descriptor->filter.input_count;
    *outputs = mention->descriptor->filter.output_count;
    if (!(mention->descriptor->filter.flags & (AVFILTER_FLAG_DYNAMIC_INPUTS | AVFILTER_FLAG_DYNAMIC_OUTPUTS)))
        return 0;
    AVFilterContext *trial;
    AVFilterGraph *graph = private_graph();
    const int status = graph ? create_our_filter(graph, mention->descriptor, mention->name, mention->arguments, &trial)
                             : AVERROR(ENOMEM);
    if (status >= 0) {
        *inputs = trial->nb_inputs;
        *outputs = trial->nb_outputs;
    }
    avfilter_graph_free(&graph);
    return status;
}

static int write_placeholder(AVBPrint *out, const char *text, const Mention *mention)
{
    (void)text;
    unsigned inputs;
    unsigned outputs;
    const int status = count_pads(mention, &inputs, &outputs);
    if (inputs > 1)
        av_bprintf(out, "concat@cuvf_placeholder_%d=n=%u", mention->ordinal, inputs);
    else if (outputs > 1)
        av_bprintf(out, "split@cuvf_placeholder_%d=%u", mention->ordinal, outputs);
    else
        av_bprintf(out, "null@cuvf_placeholder_%d", mention->ordinal);
    return status;
}

static int parse_begin(Parse *parse, AVFilterGraph *graph, const char *text)
{
    *parse = (Parse){.graph = graph, .first_slot = graph->nb_filters};
    int status = rename_outdated_filters(text, &parse->renamed);
    parse->text = text = parse->renamed ? parse->renamed : text;
    if (status >= 0 && !stock_mismatch())
        status = scan_graph(text, &parse->scan);
    if (status >= 0 && parse->scan.count) {
        status = scan_rewrite(text, &parse->scan, write_placeholder, &parse->rewritten);
        parse->text = parse->rewritten;
    }
    return status;
}

static void redirect(AVFilterInOut **list, const AVFilterContext *old, AVFilterContext *replacement)
{
    for (AVFilterInOut *end = list ? *list : NULL; end; end = end->next) {
        if (end->filter_ctx == old)
            end->filter_ctx = replacement;
    }
}

static int swap_in(AVFilterGraph *graph, const Mention *mention, AVFilterInOut **inputs, AVFilterInOut **outputs)
{
    char name[128];
    static const char *const kinds[] = {"null", "concat", "split"};
    AVFilterContext *placeholder = NULL;
    for (size_t i = 0; !placeholder && i < FF_ARRAY_ELEMS(kinds); i++) {
        snprintf(name, sizeof(name), "%s@cuvf_placeholder_%d", kinds[i], mention->ordinal);
        placeholder = avfilter_graph_get_filter(graph, name);
    }
    if (!placeholder)
        return AVERROR(EINVAL);

    if (strchr(mention->name, '@'))
        snprintf(name, sizeof(name), "%s", mention->name);
    else
        snprintf(name, sizeof(name), "Parsed_%s_%d", mention->name, mention->ordinal);
    AVFilterContext *ours;
    const int status = create_our_filter(graph, mention->descriptor, name, mention->arguments, &ours);
    if (status < 0)
        return status;
    redirect(inputs, placeholder, ours);
    redirect(outputs, placeholder, ours);
    replace_filter(placeholder, ours);
    return 0;
}

/* The stock parser has added the text's filters in their order. */
static int note_options(const Parse *parse)
{
    Scan all;
    int status = scan_every_filter(parse->text, &all);
    for (int i = 0; status >= 0 && i < all.count && parse->first_slot + i < parse->graph->nb_filters; i++)
        status = written_options_note_text(parse->graph->filters[parse->first_slot + i], all.mentions[i].arguments);
    scan_free(&all);
    return status;
}

static int parse_end(Parse *parse, int status, AVFilterInOut **inputs, AVFilterInOut **outputs)
{
    const bool parsed = status >= 0;
    if (parsed && auto_is_asked_for() && !stock_mismatch())
        status = note_options(parse);
    for (int i = 0; status >= 0 && i < parse->scan.count; i++)
        status = swap_in(parse->graph, &parse->scan.mentions[i], inputs, outputs);
    if (parsed && status < 0) {
        /* The stock functions leave an empty graph after a failure. */
        while (parse->graph->nb_filters)
            avfilter_free(parse->graph->filters[0]);
        if (inputs)
            avfilter_inout_free(inputs);
        if (outputs)
            avfilter_inout_free(outputs);
    }
    scan_free(&parse->scan);
    av_free(parse->renamed);
    av_free(parse->rewritten);
    return status;
}

INTERPOSED int avfilter_graph_parse(AVFilterGraph *graph, const char *filters, AVFilterInOut *inputs,
                                    AVFilterInOut *outputs, void *log_ctx)
{
    Parse parse;
    int status = parse_begin(&parse, graph, filters);
    if (status >= 0) {
        status = stock()->avfilter_graph_parse(graph, parse.text, inputs, outputs, log_ctx);
    } else {
        avfilter_inout_free(&inputs);
        avfilter_inout_free(&outputs);
    }
    return parse_end(&parse, status, NULL, NULL);
}

INTERPOSED int avfilter_graph_parse_ptr(AVFilterGraph *graph, const char *filters, AVFilterInOut **inputs,
                                        AVFilterInOut **outputs, void *log_ctx)
{
    Parse parse;
    int status = parse_begin(&parse, graph, filters);
    if (status >= 0)
        status = stock()->avfilter_graph_parse_ptr(graph, parse.text, inputs, outputs, log_ctx);
    return parse_end(&parse, status, inputs, outputs);
}

INTERPOSED int avfilter_graph_parse2(AVFilterGraph *graph, const char *filters, AVFilterInOut **inputs,
                                     AVFilterInOut **outputs)
{
    Parse parse;
    int status = parse_begin(&parse, graph, filters);
    if (status >= 0)
        status = stock()->avfilter_graph_parse2(graph, parse.text, inputs, outputs);
    return parse_end(&parse, status, inputs, outputs);
}
