#include "model.h"

#include <math.h>

#include <libavutil/mem.h>

/* The first and last lines go on past their knots. */
static double along_knots(const ScoreTransform *transform, double score)
{
    int last = 1;
    while (last < transform->knot_count - 1 && score > transform->knots[last][0])
        last++;
    const double *from = transform->knots[last - 1];
    const double *to = transform->knots[last];
    return from[1] + (score - from[0]) * (to[1] - from[1]) / (to[0] - from[0]);
}

static double transformed(const ScoreTransform *transform, double score)
{
    const double *terms = transform->polynomial;
    double result = terms[0] + score * (terms[1] + score * terms[2]);
    if (transform->knot_count)
        result = along_knots(transform, result);
    if ((transform->never_raises && result > score) || (transform->never_lowers && result < score))
        return score;
    return result;
}

double model_predict(const Model *model, const double *values)
{
    double point[MODEL_MAX_INPUTS];
    for (int i = 0; i < model->input_count; i++) {
        double value = values[i];
        if (model->chroma_per_lost_detail != 0 && i == model->chroma_input && value == 0)
            value = model->chroma_per_lost_detail * (1 - values[model->detail_input]);
        point[i] = model->inputs[i].rescaling.slope * value + model->inputs[i].rescaling.intercept;
    }
    double score =
        (regression_predict(&model->regression, point) - model->rescaling.intercept) / model->rescaling.slope;
    if (model->transform.is_on)
        score = transformed(&model->transform, score);
    return score < model->least ? model->least : score > model->most ? model->most : score;
}

void model_free(Model *model)
{
    for (int i = 0; i < model->input_count; i++) {
        av_freep(&model->inputs[i].name);
        av_dict_free(&model->inputs[i].settings);
    }
    av_freep(&model->regression.vectors);
    model->input_count = 0;
}
