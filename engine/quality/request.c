#include "request.h"

#include <math.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "feature_table.h"
#include "model_file.h"

typedef int EntryReader(Request *request, const Filter *filter, AVDictionary **entry);

static const char *value_of(const AVDictionary *entry, const char *key)
{
    const AVDictionaryEntry *found = av_dict_get(entry, key, NULL, AV_DICT_MATCH_CASE);
    return found ? found->value : NULL;
}

static int refuse_feature(const Filter *filter, const char *name)
{
    char known[128] = "";
    for (const FeatureType *const *type = feature_types; *type; type++)
        av_strlcatf(known, sizeof(known), "%s%s", known[0] ? ", " : "", (*type)->name);
    return FILTER_ERROR(filter, "The feature '%.*s' is not supported. These are: %s.",
                        (int)FFMIN(strcspn(name, "\r\n"), 80), name, known);
}

static int add_feature(Request *request, const Filter *filter, AVDictionary **entry)
{
    const char *name = value_of(*entry, "name");
    if (!name)
        return FILTER_ERROR(filter, "Each feature needs a name, as in feature=name=psnr.");
    const FeatureType *type = feature_type_named(name);
    if (!type)
        return refuse_feature(filter, name);
    const int status = av_dict_set(entry, "name", NULL, AV_DICT_MATCH_CASE);
    return status < 0 ? status : feature_set_add(&request->features, filter, type, *entry);
}

/* FEATURE.SETTING. Tools give every model the same, so one for a feature that the model does not read is no mistake. */
static int override_setting(Model *model, const Filter *filter, const char *key, const char *value)
{
    const char *setting = strchr(key, '.') + 1;
    char name[64];
    snprintf(name, sizeof(name), "%.*s", (int)(setting - key - 1), key);
    const FeatureType *type = feature_type_named(name);
    int status = type ? 0 : refuse_feature(filter, name);
    for (ModelInput *input = model->inputs; status >= 0 && input < model->inputs + model->input_count; input++) {
        if (feature_type_giving(input->name, &(int){0}) == type)
            status = av_dict_set(&input->settings, setting, value, AV_DICT_MATCH_CASE);
    }
    return status;
}

static int adjust_model(Model *model, const Filter *filter, const char *key, const char *value)
{
    if (strchr(key, '.'))
        return override_setting(model, filter, key, value);
    if (!strcmp(key, "name") || !strcmp(key, "version") || !strcmp(key, "path"))
        return 0;
    const bool is_on = !strcmp(value, "true");
    if (strcmp(key, "enable_transform") != 0 && strcmp(key, "disable_clip") != 0)
        return FILTER_ERROR(filter, "A model has no setting '%.60s'.", key);
    if (!is_on && strcmp(value, "false") != 0)
        return FILTER_ERROR(filter, "%s must be true or false, not '%.40s'.", key, value);
    if (is_on && !strcmp(key, "enable_transform")) {
        model->transform.is_on = true;
    } else if (is_on) {
        model->least = -INFINITY;
        model->most = INFINITY;
    }
    return 0;
}

static int connect_model(ChosenModel *chosen, FeatureSet *features, const Filter *filter)
{
    for (int i = 0; i < chosen->model.input_count; i++) {
        const ModelInput *input = &chosen->model.inputs[i];
        int score;
        const FeatureType *type = feature_type_giving(input->name, &score);
        const int first =
            type ? feature_set_add(features, filter, type, input->settings) : refuse_feature(filter, input->name);
        if (first < 0)
            return first;
        chosen->input_columns[i] = first + score;
    }
    chosen->column = features->columns++;
    return 0;
}

static int add_model(Request *request, const Filter *filter, AVDictionary **entry)
{
    const char *version = value_of(*entry, "version");
    const char *path = value_of(*entry, "path");
    const char *name = value_of(*entry, "name");
    if (!version && !path)
        return FILTER_ERROR(filter, "Each model needs a version or a path, as in model=version=vmaf_v0.6.1.");
    if (name && strpbrk(name, "\"\\<&,\t\r\n"))
        return FILTER_ERROR(filter, "A model's name is a key in logs, and cannot have a comma or any of \"\\<&.");
    if (request->model_count == MAX_MODELS)
        return FILTER_ERROR(filter, "At most %d models can be used at once.", MAX_MODELS);
    ChosenModel *chosen = av_mallocz(sizeof(*chosen));
    if (!chosen)
        return AVERROR(ENOMEM);
    request->models[request->model_count++] = chosen;
    av_strlcpy(chosen->name, name ? name : "vmaf", sizeof(chosen->name));

    Model *model = &chosen->model;
    int status = version ? model_load_version(model, filter, version) : model_load_path(model, filter, path);
    for (const AVDictionaryEntry *at = NULL; status >= 0 && (at = av_dict_get(*entry, "", at, AV_DICT_IGNORE_SUFFIX));)
        status = adjust_model(model, filter, at->key, at->value);
    return status < 0 ? status : connect_model(chosen, &request->features, filter);
}

static int read_entries(Request *request, const Filter *filter, const char *text, EntryReader *read)
{
    char *copy = av_strdup(text ? text : "");
    int status = copy ? 0 : AVERROR(ENOMEM);
    char *rest = NULL;
    for (char *next = copy; status >= 0 && (next = av_strtok(next, "|", &rest)); next = NULL) {
        AVDictionary *entry = NULL;
        status = av_dict_parse_string(&entry, next, "=", ":", AV_DICT_MATCH_CASE);
        if (status >= 0)
            status = read(request, filter, &entry);
        else if (status != AVERROR(ENOMEM))
            status = FILTER_ERROR(filter, "'%.200s' is not KEY=VALUE pairs with colons between.", next);
        av_dict_free(&entry);
    }
    av_free(copy);
    return FFMIN(status, 0);
}

int request_parse(Request *request, const Filter *filter, const char *models, const char *features)
{
    int status = read_entries(request, filter, models, add_model);
    if (status < 0 || (status = read_entries(request, filter, features, add_feature)) < 0)
        return status;
    return request->features.count ? 0
                                   : FILTER_ERROR(filter, "There is nothing to measure: give a model or a feature.");
}

void request_warn_of_shared_names(const Request *request, const Filter *filter)
{
    for (int i = 0; i < request->model_count; i++) {
        const char *name = request->models[i]->name;
        int earlier = 0;
        for (int j = 0; j < i; j++)
            earlier += !strcmp(request->models[j]->name, name);
        if (earlier == 1)
            av_log(filter->log, AV_LOG_WARNING, "Only the first model called %s is logged: give each its own name=.\n",
                   name);
    }
}

void request_free(Request *request, GpuStream *stream)
{
    feature_set_free(&request->features, stream);
    for (; request->model_count; request->model_count--) {
        model_free(&request->models[request->model_count - 1]->model);
        av_freep(&request->models[request->model_count - 1]);
    }
}
