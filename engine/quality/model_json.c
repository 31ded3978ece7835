/* Reads a model from libvmaf's JSON. This is the only code that calls Jansson. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <libavutil/error.h>
#include <libavutil/mem.h>

#include "model.h"

#define REFUSE(problem, ...) (snprintf(problem, MODEL_PROBLEM_SIZE, __VA_ARGS__), AVERROR_INVALIDDATA)

/* A null counts as absent. */
static json_t *member(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && !strcmp(json_string_value(value), text);
}

/* Models have both spellings. */
static bool is_true(const json_t *value)
{
    return json_is_true(value) || is_text(value, "true");
}

static bool read_numbers(const json_t *array, size_t count, double *numbers)
{
    bool all = json_array_size(array) == count;
    for (size_t i = 0; all && i < count; i++) {
        all = json_is_number(json_array_get(array, i));
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return all;
}

static int read_settings(json_t *object, AVDictionary **settings, char *problem)
{
    enum { MAX_SETTINGS = 64 };
    if (!json_is_object(object) || json_object_size(object) > MAX_SETTINGS)
        return REFUSE(problem, "each of feature_opts_dicts must be an object of at most %d settings", MAX_SETTINGS);
    int status = 0;
    for (void *at = json_object_iter(object); status >= 0 && at; at = json_object_iter_next(object, at)) {
        const json_t *value = json_object_iter_value(at);
        /* libvmaf keeps six digits too. */
        char number[32];
        snprintf(number, sizeof(number), "%g", json_number_value(value));
        const char *text = json_is_number(value)    ? number
                           : json_is_boolean(value) ? (json_is_true(value) ? "true" : "false")
                                                    : json_string_value(value);
        status = text ? av_dict_set(settings, json_object_iter_key(at), text, AV_DICT_MATCH_CASE)
                      : REFUSE(problem, "a feature's setting must be a number, text, true or false");
    }
    return status;
}

static int read_inputs(Model *model, const json_t *fields, char *problem)
{
    const json_t *names = member(fields, "feature_names");
    const json_t *settings = member(fields, "feature_opts_dicts");
    const size_t count = json_array_size(names);
    if (count < 1 || count > MODEL_MAX_INPUTS)
        return REFUSE(problem, "feature_names must list from 1 to %d features", MODEL_MAX_INPUTS);
    if (settings && json_array_size(settings) != count)
        return REFUSE(problem, "feature_opts_dicts must be as long as feature_names");
    model->input_count = (int)count;
    int status = 0;
    for (size_t i = 0; status >= 0 && i < count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name)
            return REFUSE(problem, "feature_names must be text");
        if (!(model->inputs[i].name = av_strdup(name)))
            return AVERROR(ENOMEM);
        status = settings ? read_settings(json_array_get(settings, i), &model->inputs[i].settings, problem) : 0;
    }
    return status;
}

/* The first of each list is the score's own. */
static int read_rescalings(Model *model, const json_t *fields, char *problem)
{
    const json_t *kind = member(fields, "norm_type");
    const bool rescales = is_text(kind, "linear_rescale");
    const int count = model->input_count + 1;
    double slopes[MODEL_MAX_INPUTS + 1] = {0};
    double intercepts[MODEL_MAX_INPUTS + 1] = {0};
    if (!rescales && !is_text(kind, "none"))
        return REFUSE(problem, "norm_type must be linear_rescale or none");
    if (rescales && (!read_numbers(member(fields, "slopes"), count, slopes) ||
                     !read_numbers(member(fields, "intercepts"), count, intercepts) || slopes[0] == 0))
        return REFUSE(problem, "slopes and intercepts must each be %d numbers, and the first slope not 0", count);
    for (int i = 0; i < count; i++)
        *(i ? &model->inputs[i - 1].rescaling : &model->rescaling) =
            rescales ? (Rescaling){slopes[i], intercepts[i]} : (Rescaling){1, 0};
    return 0;
}

static int read_knots(ScoreTransform *transform, const json_t *knots, char *problem)
{
    const size_t count = json_array_size(knots);
    bool is_valid = count >= 2 && count <= MODEL_MAX_KNOTS;
    for (size_t i = 0; is_valid && i < count; i++) {
        double *knot = transform->knots[i];
        is_valid = read_numbers(json_array_get(knots, i), 2, knot) &&
                   (!i || (knot[0] > transform->knots[i - 1][0] && knot[1] >= transform->knots[i - 1][1]));
    }
    transform->knot_count = (int)count;
    return is_valid ? 0 : REFUSE(problem, "knots must be from 2 to %d rising pairs of numbers", MODEL_MAX_KNOTS);
}

static int read_transform(ScoreTransform *transform, const json_t *fields, char *problem)
{
    static const char *const terms[] = {"p0", "p1", "p2"};
    if (fields && !json_is_object(fields))
        return REFUSE(problem, "score_transform must be an object");
    bool has_terms = false;
    for (int i = 0; i < 3; i++) {
        const json_t *term = member(fields, terms[i]);
        if (term && !json_is_number(term))
            return REFUSE(problem, "%s must be a number", terms[i]);
        transform->polynomial[i] = json_number_value(term);
        has_terms |= term != NULL;
    }
    if (!has_terms)
        transform->polynomial[1] = 1;
    transform->is_on = is_true(member(fields, "enabled"));
    transform->never_raises = is_true(member(fields, "out_lte_in"));
    transform->never_lowers = is_true(member(fields, "out_gte_in"));
    return member(fields, "knots") ? read_knots(transform, member(fields, "knots"), problem) : 0;
}

static int read_limits(Model *model, const json_t *clip, char *problem)
{
    double limits[2] = {-INFINITY, INFINITY};
    if (clip && (!read_numbers(clip, 2, limits) || limits[0] > limits[1]))
        return REFUSE(problem, "score_clip must be two rising numbers");
    model->least = limits[0];
    model->most = limits[1];
    return 0;
}

/* -1 unless exactly one has that in its name. */
static int only_input_with(const Model *model, const char *part)
{
    int found = -1;
    for (int i = 0; i < model->input_count; i++) {
        if (!strstr(model->inputs[i].name, part))
            continue;
        if (found >= 0)
            return -1;
        found = i;
    }
    return found;
}

static int read_chroma_correction(Model *model, const json_t *factor, char *problem)
{
    model->chroma_per_lost_detail = json_number_value(factor);
    model->chroma_input = only_input_with(model, "speed_chroma");
    model->detail_input = only_input_with(model, "adm3");
    if (factor && (!json_is_number(factor) || model->chroma_input < 0 || model->detail_input < 0))
        return REFUSE(problem, "chroma_correction_parameter must be a number, with one speed_chroma and one adm3");
    return 0;
}

static int read_regression(Model *model, const json_t *text, char *problem)
{
    if (!json_is_string(text))
        return REFUSE(problem, "it has no support vectors");
    const char *reason;
    const int status = regression_parse(&model->regression, json_string_value(text), model->input_count, &reason);
    return status == AVERROR_INVALIDDATA ? REFUSE(problem, "%s", reason) : status;
}

static int read_model(Model *model, const json_t *root, char *problem)
{
    const json_t *fields = member(root, "model_dict");
    if (!fields && member(root, "0"))
        return REFUSE(problem, "bootstrapped models are not supported");
    if (!json_is_object(fields))
        return REFUSE(problem, "it has no model_dict");
    if (!is_text(member(fields, "model_type"), "LIBSVMNUSVR"))
        return REFUSE(problem, "model_type must be LIBSVMNUSVR");
    int status = read_inputs(model, fields, problem);
    if (status < 0 || (status = read_rescalings(model, fields, problem)) < 0 ||
        (status = read_transform(&model->transform, member(fields, "score_transform"), problem)) < 0 ||
        (status = read_limits(model, member(fields, "score_clip"), problem)) < 0 ||
        (status = read_chroma_correction(model, member(fields, "chroma_correction_parameter"), problem)) < 0)
        return status;
    return read_regression(model, member(fields, "model"), problem);
}

int model_parse(Model *model, const char *text, char problem[MODEL_PROBLEM_SIZE])
{
    *model = (Model){0};
    json_error_t error;
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL, &error);
    const int status =
        root ? read_model(model, root, problem) : REFUSE(problem, "line %d is not JSON: %s", error.line, error.text);
    json_decref(root);
    /* Jansson quotes the file. */
    if (!root)
        problem[strcspn(problem, "\r\n")] = '\0';
    return status;
}
