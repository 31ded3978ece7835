#include "settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "c_numbers.h"

typedef struct SettingVariables {
    Variables common;
    double truth, falsehood;
} SettingVariables;

static const VariableName names[] = {TIME_VARIABLES,
                                     SIZE_VARIABLES("w", "h", out),
                                     OWN_VARIABLE("true", SettingVariables, truth),
                                     OWN_VARIABLE("false", SettingVariables, falsehood),
                                     {0}};

static double value_at(const Expression *expression, const Variables *variables)
{
    const SettingVariables all = {*variables, .truth = 1};
    return expression_value(expression, &all.common);
}

typedef struct Change {
    Settings settings;
    bool named[PARAMS_MAX_BYTES];
    uint8_t values[PARAMS_MAX_BYTES];
} Change;

static int refuse_name(const Fields *params, const Filter *filter, const char *name)
{
    char known[1024] = "";
    for (int i = 0; i < params->count; i++)
        av_strlcatf(known, sizeof(known), "%s%s", i ? ", " : "", params->at[i].name);
    return FILTER_ERROR(filter, "The kernel has no parameter '%s'. It has %s.", name, *known ? known : "none");
}

static char *trim(char *text)
{
    for (char *end = text + strlen(text); end > text && av_isspace(end[-1]);)
        *--end = '\0';
    return text + strspn(text, " \t\r\n");
}

static int set_value(Change *change, const Field *field, int index, const Filter *filter, const char *text)
{
    const int place = field_place(field, index);
    Expression *expression = &change->settings.at[place];
    expression_free(expression);
    change->named[place] = true;
    if (field_store_digits(field, change->values + place, text))
        return 0;
    char name[FIELD_NAME_SIZE + 16];
    snprintf(name, sizeof(name), field->length ? "%s[%d]" : "%s", field->name, index);
    const int status = expression_parse(filter, expression, name, text, names);
    if (status >= 0 && !expression_uses(expression, "n,t,w,h") &&
        !field_holds(field, value_at(expression, &(Variables){0})))
        return FILTER_ERROR(filter, "The parameter %s=%s is out of range for its type, %s.", name, text,
                            field->type->name);
    return status;
}

/* The first of these characters outside parentheses, or the end. */
static char *find_outside_parentheses(char *text, const char *characters)
{
    for (int depth = 0; *text && (depth > 0 || !strchr(characters, *text)); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

static int set_list(Change *change, const Field *field, const Filter *filter, char *text)
{
    const char *separators = *find_outside_parentheses(text, ",") ? "," : " \t\r\n";
    int count = 0;
    int status = 0;
    for (; status >= 0 && *text; count++) {
        char *value = text;
        text = find_outside_parentheses(value, separators);
        if (*text)
            *text++ = '\0';
        text += strspn(text, " \t\r\n");
        status = count < field->length ? set_value(change, field, count, filter, value) : 0;
    }
    if (status >= 0 && count != field->length)
        return FILTER_ERROR(filter, "The parameter %s takes %d values, not %d. To set one, use %s[0]=VALUE.",
                            field->name, field->length, count, field->name);
    return status;
}

/* `subscript` is what follows the opening bracket. */
static int set_element(Change *change, const Field *field, const Filter *filter, const char *subscript,
                       const char *text)
{
    char *end;
    const long index = strtol(subscript, &end, 10);
    if (!field->length)
        return FILTER_ERROR(filter, "The parameter %s is not an array.", field->name);
    if (end == subscript || strcmp(end + strspn(end, " \t\r\n"), "]") != 0 || index < 0 || index >= field->length)
        return FILTER_ERROR(filter, "There is no %s[%s: the index goes from 0 to %d.", field->name, subscript,
                            field->length - 1);
    return set_value(change, field, (int)index, filter, text);
}

static int add_setting(Change *change, const Fields *params, const Filter *filter, char *setting)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return *trim(setting) ? FILTER_ERROR(filter, "Bad parameter '%s': use NAME=VALUE|NAME=VALUE.", setting) : 0;
    *equals = '\0';
    char *bracket = strchr(setting, '[');
    if (bracket)
        *bracket = '\0';
    const char *name = trim(setting);
    char *text = trim(equals + 1);
    const Field *field = params->at;
    while (field < params->at + params->count && strcmp(field->name, name) != 0)
        field++;
    if (field == params->at + params->count)
        return refuse_name(params, filter, name);
    if (field->type->kind == FIELD_REAL)
        c_numbers_drop_suffixes_of_real(text);
    else
        c_numbers_drop_suffixes(text);
    if (bracket)
        return set_element(change, field, filter, trim(bracket + 1), text);
    return field->length ? set_list(change, field, filter, text) : set_value(change, field, 0, filter, text);
}

static int apply(Settings *settings, Change *change, Fields *params, const Filter *filter, char *text)
{
    memcpy(change->values, params->values, sizeof(change->values));
    int status = 0;
    char *rest;
    for (char *setting = av_strtok(text, "|:", &rest); status >= 0 && setting; setting = av_strtok(NULL, "|:", &rest))
        status = add_setting(change, params, filter, setting);

    if (status >= 0) {
        memcpy(params->values, change->values, sizeof(change->values));
        for (int i = 0; i < params->size; i++) {
            if (change->named[i])
                FFSWAP(Expression, settings->at[i], change->settings.at[i]);
        }
    }
    settings_free(&change->settings);
    return status;
}

int settings_apply(Settings *settings, Fields *params, const Filter *filter, const char *text)
{
    char *copy = av_strdup(text ? text : "");
    Change *change = av_mallocz(sizeof(*change));
    const int status = copy && change ? apply(settings, change, params, filter, copy) : AVERROR(ENOMEM);
    av_free(copy);
    av_free(change);
    return status;
}

void settings_evaluate(const Settings *settings, Fields *params, const Variables *variables)
{
    for (const Field *field = params->at; field < params->at + params->count; field++) {
        for (int i = 0; i < field_value_count(field); i++) {
            const int place = field_place(field, i);
            if (settings->at[place].parsed)
                field_store(field, params->values + place, value_at(&settings->at[place], variables));
        }
    }
}

void settings_free(Settings *settings)
{
    for (int i = 0; i < PARAMS_MAX_BYTES; i++)
        expression_free(&settings->at[i]);
}
