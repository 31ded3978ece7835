/* Holds the manual's table of what twins lack against --auto itself, which is given each option and each choice of
 * every stock filter that has a twin. */
#include <string.h>

#include <libavutil/avstring.h>

#include "plugin/twin.h"
#include "tests/support/graph.h"
#include "twin_cases.h"

#define TABLE_IS_FOR_THIS_FFMPEG (LIBAVFILTER_VERSION_MAJOR == 12)

typedef enum Verdict { STOCK_REFUSES, STAYS, MOVES } Verdict;

static const char *first_value(const DrawnValues *drawn)
{
    const char *value = text("%.*s", (int)(end_of_value(drawn->values) - drawn->values), drawn->values);
    return av_strstart(value, "%s/", &value) ? source_path(value) : value;
}

/* Those that the filter cannot do without, each with a colon after it. */
static const char *needed_options(const AVFilter *filter)
{
    const char *options = "";
    for (const DrawnValues *const *drawn = drawn_values; *drawn; drawn++) {
        const char *name;
        if (av_strstart((*drawn)->option, text("!%s.", filter->name), &name))
            options = text("%s%s='%s':", options, name, first_value(*drawn));
    }
    return options;
}

static Verdict try_setting(const AVFilter *filter, const AVOption *option, const char *value)
{
    const size_t mark = resource_mark();
    AVFrame *frame = tag_sdr(new_frame("yuv420p", 16, 16), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    const char *description = text("%s=%s%s='%s'", filter->name, needed_options(filter), option->name, value);
    trying("%s", description);
    clear_log();
    const int status = graph_open(new_graph(), description, (AVFrame *[]){frame, frame, frame, frame});
    const char *left = strstr(logged_text(), "Left on the CPU:");
    const Verdict verdict = status < 0                                          ? STOCK_REFUSES
                            : left && strstr(left, text(" %s (", filter->name)) ? STAYS
                                                                                : MOVES;
    release_since(mark);
    return verdict;
}

static bool has_option(const FilterType *type, const char *name)
{
    const AVOption *option = type->options;
    while (option->name && (option->type == AV_OPT_TYPE_CONST || strcmp(option->name, name) != 0))
        option++;
    return option->name;
}

/* As the table has them: "`option`, " if it takes no value, and otherwise "`option=choice`, " for each that it lacks.
 * An option without choices is tried with a value of 1, unless the twin has it. */
static const char *gaps_in(const Twin *twin, const AVFilter *filter, const AVOption *option)
{
    const char *gaps = "";
    bool takes_any = false;
    for (const AVOption *choice = filter->priv_class->option; option->unit && choice->name; choice++) {
        if (choice->type != AV_OPT_TYPE_CONST || strcmp(choice->unit, option->unit) != 0)
            continue;
        const Verdict verdict = try_setting(filter, option, choice->name);
        takes_any |= verdict == MOVES;
        gaps = verdict == STAYS ? text("%s`%s=%s`, ", gaps, option->name, choice->name) : gaps;
    }
    if (!option->unit && (!has_option(twin->type, option->name) || option->type == AV_OPT_TYPE_BOOL) &&
        try_setting(filter, option, "1") == STAYS)
        return text("`%s`, ", option->name);
    return *gaps && !takes_any ? text("`%s`, ", option->name) : gaps;
}

/* The second cell of the filter's row, with a comma after it; or an empty text. */
static const char *listed_gaps(const char *table, const AVFilter *filter)
{
    const char *start = text("\n| `%s` |", filter->name);
    const char *row = strstr(table, start);
    const char *cell = row ? row + strlen(start) + 1 : "|";
    return *cell == '|' ? "" : text("%.*s, ", (int)strcspn(cell, "|") - 1, cell);
}

TEST(the_manual_lists_what_twins_lack)
{
    if (!TABLE_IS_FOR_THIS_FFMPEG)
        skip("the table is for FFmpeg 9.0");
    set_variable("CUVF_AUTO", "1");
    set_variable("CUVF_AUTO_ALWAYS", "1");
    const char *table = strstr(file_text(source_path("docs/filters.md")), "## What they lack");
    CHECK(table);
    int wrong_rows = 0;
    for (const Twin *const *twin = builtin_twins; *twin; twin++) {
        const AVFilter *filter = avfilter_get_by_name((*twin)->names);
        if (!filter || !filter->priv_class || (*twin)->supplied_options)
            continue;
        const char *gaps = "";
        int offset = -1;
        for (const AVOption *option = filter->priv_class->option; option && option->name; option++) {
            if (option->type != AV_OPT_TYPE_CONST && option->offset != offset)
                gaps = text("%s%s", gaps, gaps_in(*twin, filter, option));
            offset = option->type == AV_OPT_TYPE_CONST ? offset : option->offset;
        }
        if (strcmp(gaps, listed_gaps(table, filter)) != 0) {
            printf("  %s lacks: %s\n", filter->name, *gaps ? gaps : "nothing");
            wrong_rows++;
        }
    }
    clear_log();
    CHECK_EQUAL(wrong_rows, 0);
}
