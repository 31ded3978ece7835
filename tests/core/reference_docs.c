/* Holds docs/filters/ against the option tables. A page has a row "| `name`, `alias` | default | meaning |" for each
 * option, under the heading "# NAME_cuvf" or "## NAME_cuvf". Every choice is named too. */
#include <glob.h>

#include <libavutil/avstring.h>
#include <libavutil/pixdesc.h>

#include "plugin/filter.h"
#include "tests/support/check.h"

/* From the filter's heading to the next filter's. One heading may name several filters that share their options. */
static const char *section_of(const char *filter)
{
    glob_t pages;
    CHECK(!glob(source_path("docs/filters/*.md"), 0, NULL, &pages));
    const char *section = "";
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        char *rest;
        bool inside = false;
        for (char *line = av_strtok(file_text(pages.gl_pathv[i]), "\n", &rest); line;
             line = av_strtok(NULL, "\n", &rest)) {
            if (line[0] == '#' && strstr(line, "_cuvf"))
                inside = strstr(line, text(" %s", filter));
            if (inside)
                section = text("%s%s\n", section, line);
        }
    }
    globfree(&pages);
    return section;
}

/* Splits "| a | b | c |" in place. False for any other line. */
static bool split_row(char *line, const char *cells[3])
{
    char *rest;
    if (!av_strstart(line, "| `", NULL))
        return false;
    for (int i = 0; i < 3; i++)
        cells[i] = av_strtok(i ? NULL : line, i < 2 ? "|" : "\n", &rest);
    return cells[2];
}

static bool is_choice_of(const AVOption *choice, const AVOption *option)
{
    return choice->type == AV_OPT_TYPE_CONST && option->unit && !strcmp(choice->unit, option->unit);
}

/* As it should be written, or NULL where the default is "not set" and the page says what happens then. */
static const char *default_of(const FilterType *type, const AVOption *option)
{
    const bool is_real = option->type == AV_OPT_TYPE_FLOAT || option->type == AV_OPT_TYPE_DOUBLE;
    for (const AVOption *choice = type->options; choice->name; choice++) {
        const int64_t value = choice->default_val.i64;
        if (is_choice_of(choice, option) &&
            (is_real ? (double)value == option->default_val.dbl : value == option->default_val.i64))
            return choice->name;
    }
    switch (option->type) {
    case AV_OPT_TYPE_INT:
    case AV_OPT_TYPE_INT64:
    case AV_OPT_TYPE_BOOL:
        return option->unit ? NULL : text("%" PRId64, option->default_val.i64);
    case AV_OPT_TYPE_FLOAT:
    case AV_OPT_TYPE_DOUBLE:
        return isnan(option->default_val.dbl) ? NULL : text("%g", option->default_val.dbl);
    case AV_OPT_TYPE_PIXEL_FMT:
        return av_get_pix_fmt_name((enum AVPixelFormat)option->default_val.i64);
    case AV_OPT_TYPE_STRING:
    case AV_OPT_TYPE_COLOR:
        return option->default_val.str && *option->default_val.str ? option->default_val.str : NULL;
    default:
        return NULL;
    }
}

static void check_option(const FilterType *type, const AVOption *option, const char *section)
{
    char *rest;
    const char *cells[3];
    for (char *line = av_strtok((char *)text("%s", section), "\n", &rest); line; line = av_strtok(NULL, "\n", &rest)) {
        if (!split_row(line, cells) || !strstr(cells[0], text("`%s`", option->name)))
            continue;
        const char *value = default_of(type, option);
        if (value && !strstr(cells[1], text("`%s`", value)))
            FAIL("%s: the default of %s is `%s`", type->name, option->name, value);
        for (const AVOption *choice = type->options; choice->name; choice++) {
            if (is_choice_of(choice, option) && !strstr(section, text("`%s`", choice->name)))
                FAIL("%s: the choice %s of %s is not documented", type->name, choice->name, option->name);
        }
        return;
    }
    FAIL("%s: the option %s is not documented", type->name, option->name);
}

static void check_rows_exist(const FilterType *type, const char *section)
{
    char *rest;
    const char *cells[3];
    bool in_options = false;
    for (char *line = av_strtok((char *)text("%s", section), "\n", &rest); line; line = av_strtok(NULL, "\n", &rest)) {
        in_options = av_strstart(line, "| Option |", NULL) || (in_options && line[0] == '|');
        if (!in_options || !split_row(line, cells))
            continue;
        for (const char *name = strchr(cells[0], '`'); name; name = strchr(strchr(name + 1, '`') + 1, '`')) {
            const char *wanted = text("%.*s", (int)strcspn(name + 1, "`"), name + 1);
            const AVOption *option = type->options;
            while (option->name && (option->type == AV_OPT_TYPE_CONST || strcmp(option->name, wanted) != 0))
                option++;
            if (!option->name)
                FAIL("%s has no option %s", type->name, wanted);
        }
    }
}

TEST(options_match_their_pages)
{
    const char *index = file_text(source_path("docs/filters.md"));
    for (int i = 0; builtin_filters[i]; i++) {
        const FilterType *type = builtin_filters[i];
        const char *section = section_of(type->name);
        trying("%s", type->name);
        CHECK(*section);
        CHECK(strstr(index, text("`%s`", type->name)));
        for (const AVOption *option = type->options; option->name; option++) {
            /* The index describes this one for all filters. */
            if (option->type != AV_OPT_TYPE_CONST && strcmp(option->name, "priority") != 0)
                check_option(type, option, section);
        }
        check_rows_exist(type, section);
    }
}
