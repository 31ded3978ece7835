#include "settings.h"

#include <math.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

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
    bool named[FIELDS_MAX_COUNT];
    uint8_t values[FIELDS_MAX_BYTES];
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

static int add_setting(Change *change, const Fields *params, const Filter *filter, char *setting)
{
    char *equals = strchr(setting, '=');
    if (!equals)
        return *trim(setting) ? FILTER_ERROR(filter, "Bad parameter '%s': use NAME=VALUE|NAME=VALUE.", setting) : 0;
    *equals = '\0';
    const char *name = trim(setting);
    const char *text = trim(equals + 1);
    int index = 0;
    while (index < params->count && strcmp(params->at[index].name, name) != 0)
        index++;
    if (index == params->count)
        return refuse_name(params, filter, name);

    const Field *field = &params->at[index];
    Expression *expression = &change->settings.at[index];
    expression_free(expression);
    change->named[index] = true;
    if (field_store_digits(field, change->values, text))
        return 0;
    const int status = expression_parse(filter, expression, name, text, names);
    if (status >= 0 && !expression_uses(expression, "n,t,w,h") &&
        !field_holds(field, value_at(expression, &(Variables){0})))
        return FILTER_ERROR(filter, "The parameter %s=%s is out of range for its type, %s.", name, text,
                            field->type->name);
    return status;
}

int settings_apply(Settings *settings, Fields *params, const Filter *filter, const char *text)
{
    char *copy = av_strdup(text ? text : "");
    if (!copy)
        return AVERROR(ENOMEM);
    Change change = {0};
    memcpy(change.values, params->values, sizeof(change.values));
    int status = 0;
    char *rest;
    for (char *setting = av_strtok(copy, "|:", &rest); status >= 0 && setting; setting = av_strtok(NULL, "|:", &rest))
        status = add_setting(&change, params, filter, setting);
    av_free(copy);

    if (status >= 0) {
        memcpy(params->values, change.values, sizeof(change.values));
        for (int i = 0; i < params->count; i++) {
            if (change.named[i])
                FFSWAP(Expression, settings->at[i], change.settings.at[i]);
        }
    }
    settings_free(&change.settings);
    return status;
}

void settings_evaluate(const Settings *settings, Fields *params, const Variables *variables)
{
    for (int i = 0; i < params->count; i++) {
        if (settings->at[i].parsed)
            field_store(&params->at[i], params->values, value_at(&settings->at[i], variables));
    }
}

void settings_free(Settings *settings)
{
    for (int i = 0; i < FIELDS_MAX_COUNT; i++)
        expression_free(&settings->at[i]);
}
