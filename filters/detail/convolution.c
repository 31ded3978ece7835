/* convolution_cuvf: a square, row or column of weights for each plane. */
#include "engine/detail/convolution.h"
#include "engine/detail/detail_filter.h"
#include "engine/options.h"
#include "plugin/quirks.h"

#define PLANES 4
#define QUOTED_LENGTH 20

enum { SQUARE, ROW, COLUMN };

typedef struct ConvolutionFilter {
    DetailFilter base;
    char *matrices[PLANES];
    float gains[PLANES], biases[PLANES];
    int modes[PLANES];
} ConvolutionFilter;

#define STATE ConvolutionFilter
#define MATRIX_OPTION(i) OPTION_STRING(#i "m", matrices[i], "0 0 0 0 1 0 0 0 0", "a plane's weights", RUNTIME)
#define GAIN_OPTION(i) \
    OPTION(FLOAT, #i "rdiv", gains[i], "multiplies the sum; 0 divides by the weights' total", .max = INT_MAX, RUNTIME)
#define BIAS_OPTION(i) OPTION(FLOAT, #i "bias", biases[i], "levels to add after that", .max = INT_MAX, RUNTIME)
#define MODE_OPTION(i) OPTION_CHOICE(#i "mode", modes[i], "mode", SQUARE, SQUARE, COLUMN, "the matrix's shape", RUNTIME)
#define FOR_EACH_PLANE(option) option(0), option(1), option(2), option(3)
static const AVOption options[] = {
    FOR_EACH_PLANE(MATRIX_OPTION),    FOR_EACH_PLANE(GAIN_OPTION),
    FOR_EACH_PLANE(BIAS_OPTION),      FOR_EACH_PLANE(MODE_OPTION),
    CHOICE("mode", "square", SQUARE), CHOICE("mode", "row", ROW),
    CHOICE("mode", "column", COLUMN), COMMON_OPTIONS,
};

/* Returns their count. The stock filter reads as much of each word as is a whole number, and no more words than fit. */
static int read_weights(const ConvolutionFilter *self, int plane, int *weights)
{
    const bool is_strict = !self->base.gpu.filter.as_stock;
    const char *separators = is_strict ? " |\t\r\n" : " |";
    const char *word = self->matrices[plane] ? self->matrices[plane] : "";
    int count = 0;
    while (*(word += strspn(word, separators))) {
        if (count == CONVOLUTION_MAX_WEIGHTS)
            return is_strict ? FILTER_ERROR(self, "%dm has more than %d weights.", plane, count) : count;
        const size_t length = strcspn(word, separators);
        char *end;
        const long long weight = strtoll(word, &end, 10);
        weights[count++] = av_clipl_int32(weight);
        if (is_strict && (end != word + length || weight != av_clipl_int32(weight)))
            return FILTER_ERROR(self,
                                "Weight %d of %dm is \"%.*s\": write whole numbers of 32 bits, with spaces between, "
                                "and scale them with %drdiv.",
                                count, plane, (int)FFMIN(length, QUOTED_LENGTH), word, plane);
        word += length;
    }
    return count;
}

static int read_matrix(const ConvolutionFilter *self, int plane, int *weights, Convolution *convolution)
{
    const int count = read_weights(self, plane, weights);
    if (count < 0)
        return count;
    const int mode = self->modes[plane];
    if (mode == SQUARE && count != 3 * 3 && count != 5 * 5 && count != 7 * 7)
        return FILTER_ERROR(self, "%dm has %d weights: give 9, 25 or 49, or set %dmode to row or column.", plane, count,
                            plane);
    if (count % 2 == 0)
        return FILTER_ERROR(self, "%dm has %d weights: a row or column needs an odd number.", plane, count);
    const int width = mode == SQUARE ? (int)lrint(sqrt(count)) : mode == ROW ? count : 1;

    const ConvolutionQuirks quirks =
        self->base.gpu.filter.as_stock ? stock_convolution_quirks() : (ConvolutionQuirks){0};
    int64_t total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    const bool has_gain = self->gains[plane] != 0 && !quirks.ignores_rdiv;
    *convolution = (Convolution){width,
                                 count / width,
                                 weights,
                                 has_gain ? self->gains[plane] : 1 / (float)(total ? total : 1),
                                 self->biases[plane],
                                 mode == SQUARE && width == 3 ? quirks.repeats_edge_3x3 : quirks.repeats_edge};
    return 0;
}

/* A format without some plane would otherwise hide a mistake in its matrix. */
static int check_matrices(Filter *filter)
{
    int weights[CONVOLUTION_MAX_WEIGHTS];
    int status = 0;
    for (int plane = 0; status >= 0 && plane < PLANES; plane++)
        status = read_matrix((const ConvolutionFilter *)filter, plane, weights, &(Convolution){0});
    return status;
}

static int options_changed(Filter *filter)
{
    const int status = check_matrices(filter);
    return status < 0 ? status : detail_options_changed(filter);
}

/* One of the source's levels, in those of the frames that hold it. */
static float source_level(const ConvolutionFilter *self, const DetailPlane *plane)
{
    const int added = self->base.bits_added;
    const int highest = (1 << plane->layout->depth) - 1;
    const bool is_stretched = plane->index == ALPHA || video_is_full_range(plane->video);
    return is_stretched ? (float)highest / (float)(highest >> added) : (float)(1 << added);
}

static int plan(void *state, const DetailPlane *plane, Treatment *treatment)
{
    ConvolutionFilter *self = state;
    int weights[CONVOLUTION_MAX_WEIGHTS];
    Convolution convolution;
    const int status = read_matrix(self, plane->index, weights, &convolution);
    if (status < 0)
        return status;
    convolution.bias *= source_level(self, plane);
    return plan_convolution(&self->base.plan, plane, &convolution, treatment);
}

const GpuFilterType convolution_filter =
    DETAIL_FILTER("convolution_cuvf", "Convolve with a matrix on the GPU.", options, plan, .init = check_matrices,
                  .options_changed = options_changed);

const Twin convolution_twin = {"convolution", &convolution_filter.type};
