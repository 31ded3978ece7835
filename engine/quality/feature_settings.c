#include "feature_settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#define EACH_SETTING(setting, type) \
    for (const FeatureSetting *setting = (type)->settings; setting && setting->name; setting++)

static void *field_of(const Feature *feature, const FeatureSetting *setting)
{
    return (char *)feature + setting->offset;
}

static double number_in(const Feature *feature, const FeatureSetting *setting)
{
    const void *field = field_of(feature, setting);
    return setting->kind == SETTING_NUMBER ? *(const double *)field : *(const int *)field;
}

static const char *text_in(const Feature *feature, const FeatureSetting *setting)
{
    const char *text = *(char **)field_of(feature, setting);
    return text ? text : "";
}

static void store_number(Feature *feature, const FeatureSetting *setting, double value)
{
    if (setting->kind == SETTING_NUMBER)
        *(double *)field_of(feature, setting) = value;
    else
        *(int *)field_of(feature, setting) = (int)value;
}

static int store_text(Feature *feature, const FeatureSetting *setting, const char *text)
{
    char **field = field_of(feature, setting);
    av_freep(field);
    return !text || (*field = av_strdup(text)) ? 0 : AVERROR(ENOMEM);
}

static int store(const Filter *filter, Feature *feature, const FeatureSetting *setting, const char *text)
{
    const char *owner = feature->type->name;
    if (setting->kind == SETTING_TEXT)
        return store_text(feature, setting, text);
    if (setting->kind == SETTING_BOOL) {
        if (strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
            return FILTER_ERROR(filter, "%s.%s must be true or false, not '%.40s'.", owner, setting->name, text);
        store_number(feature, setting, !strcmp(text, "true"));
        return 0;
    }
    char *end;
    const double value = strtod(text, &end);
    const bool is_whole = setting->kind == SETTING_INT;
    if (end == text || *end || !(value >= setting->least && value <= setting->most) ||
        (is_whole && value != floor(value)))
        return FILTER_ERROR(filter, "%s.%s must be a %snumber from %g to %g, not '%.40s'.", owner, setting->name,
                            is_whole ? "whole " : "", setting->least, setting->most, text);
    store_number(feature, setting, value);
    return 0;
}

static const FeatureSetting *setting_named(const FeatureType *type, const char *name)
{
    EACH_SETTING(setting, type) {
        if (!strcmp(setting->name, name))
            return setting;
    }
    return NULL;
}

int feature_create(const Filter *filter, const FeatureType *type, const AVDictionary *settings, Feature **feature)
{
    if (!(*feature = av_mallocz(type->size)))
        return AVERROR(ENOMEM);
    **feature = (Feature){type, filter->log};
    int status = 0;
    EACH_SETTING(setting, type) {
        if (setting->kind != SETTING_TEXT)
            store_number(*feature, setting, setting->preset);
        else if ((status = store_text(*feature, setting, setting->preset_text)) < 0)
            return status;
    }
    for (const AVDictionaryEntry *at = NULL;
         status >= 0 && (at = av_dict_get(settings, "", at, AV_DICT_IGNORE_SUFFIX));) {
        const FeatureSetting *setting = setting_named(type, at->key);
        status = setting ? store(filter, *feature, setting, at->value)
                         : FILTER_ERROR(filter, "The feature %s has no setting '%.60s'.", type->name, at->key);
    }
    return status;
}

void feature_free(Feature **feature)
{
    if (!*feature)
        return;
    EACH_SETTING(setting, (*feature)->type) {
        if (setting->kind == SETTING_TEXT)
            store_text(*feature, setting, NULL);
    }
    av_freep(feature);
}

static bool is_at_preset(const Feature *feature, const FeatureSetting *setting)
{
    if (setting->kind == SETTING_TEXT)
        return !strcmp(text_in(feature, setting), setting->preset_text ? setting->preset_text : "");
    return number_in(feature, setting) == setting->preset;
}

static const FeatureSetting *next_by_name(const FeatureType *type, const char *after)
{
    const FeatureSetting *next = NULL;
    EACH_SETTING(setting, type) {
        if (strcmp(setting->name, after) > 0 && (!next || strcmp(setting->name, next->name) < 0))
            next = setting;
    }
    return next;
}

void feature_key_suffix(const Feature *feature, char suffix[KEY_SIZE])
{
    suffix[0] = '\0';
    for (const FeatureSetting *setting = next_by_name(feature->type, ""); setting;
         setting = next_by_name(feature->type, setting->name)) {
        if (!setting->names_scores || is_at_preset(feature, setting))
            continue;
        av_strlcatf(suffix, KEY_SIZE, "_%s", setting->alias ? setting->alias : setting->name);
        if (setting->kind == SETTING_TEXT)
            av_strlcatf(suffix, KEY_SIZE, "_%s", text_in(feature, setting));
        else if (setting->kind != SETTING_BOOL)
            av_strlcatf(suffix, KEY_SIZE, setting->kind == SETTING_INT ? "_%.0f" : "_%g", number_in(feature, setting));
    }
}

const char *feature_difference(const Feature *a, const Feature *b)
{
    EACH_SETTING(setting, a->type) {
        if (setting->kind == SETTING_TEXT ? strcmp(text_in(a, setting), text_in(b, setting)) != 0
                                          : number_in(a, setting) != number_in(b, setting))
            return setting->name;
    }
    return NULL;
}
