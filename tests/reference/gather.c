#include "gather.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/pictures.h"

static int level(const AVFrame *frame, int component, int x, int y)
{
    return sample(frame, component, x, y) >> (frame_depth(frame) - 8);
}

/* The nearest to the mean is also the one whose squared distances to all the others are least. */
int reference_most_typical(AVFrame *const *frames, int count)
{
    double(*histograms)[3 * 256] = scratch(count * sizeof(*histograms));
    for (int n = 0; n < count; n++) {
        for (int c = 0; c < FFMIN(component_count(frames[n]), 3); c++) {
            EACH_SAMPLE(frames[n], c, x, y)
                histograms[n][256 * c + level(frames[n], c, x, y)]++;
        }
    }
    int best = 0;
    double least = INFINITY;
    for (int n = 0; n < count; n++) {
        double sum = 0;
        for (int other = 0; other < count; other++) {
            for (int bin = 0; bin < 3 * 256; bin++)
                sum += pow(histograms[n][bin] - histograms[other][bin], 2);
        }
        if (sum < least) {
            least = sum;
            best = n;
        }
    }
    return best;
}

static int descending(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

int reference_block_errors(const AVFrame *a, const AVFrame *b, int component, const int **errors)
{
    const int width = component_width(a, component);
    const int height = component_height(a, component);
    int *found = scratch(sizeof(int) * width * height);
    int count = 0;
    EACH_SAMPLE(a, component, x, y) {
        if (x % 4 || y % 4 || x < 8 || x + 8 > width || y + 8 > height)
            continue;
        for (int i = 0; i < 64; i++)
            found[count] += abs(level(a, component, x + i % 8, y + i / 8) - level(b, component, x + i % 8, y + i / 8));
        count++;
    }
    qsort(found, count, sizeof(int), descending);
    *errors = found;
    return count;
}

AVFrame *reference_weighted_sum(AVFrame *const *frames, const double *weights, int count)
{
    AVFrame *sum = copy_frame(frames[0]);
    for (int c = 0; c < component_count(sum); c++) {
        EACH_SAMPLE(sum, c, x, y) {
            double value = 0;
            for (int n = 0; n < count; n++)
                value += weights[n] * sample(frames[n], c, x, y);
            set_sample(sum, c, x, y, (int)av_clipd(floor(value + 0.5), 0, (1 << frame_depth(sum)) - 1));
        }
    }
    return sum;
}
