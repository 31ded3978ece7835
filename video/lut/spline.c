#include "spline.h"

#include <math.h>
#include <string.h>

#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/eval.h>
#include <libavutil/log.h>

#define SEPARATORS " \t\r\n,;|"

const char *spline_add(Spline *spline, double x, double y)
{
    if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1))
        return "is outside the range";
    if (spline->count && x - spline->points[spline->count - 1].x < LEAST_SPLINE_GAP)
        return "is not to the right of the one before";
    if (spline->count == MAX_SPLINE_POINTS)
        return "is past the limit of " AV_STRINGIFY(MAX_SPLINE_POINTS) " points";
    spline->points[spline->count++] = (SplinePoint){x, y};
    return NULL;
}

/* Returns where it ends, or NULL if it is no point. */
static const char *read_point(const char *text, double *x, double *y)
{
    char *slash;
    char *end;
    *x = av_strtod(text, &slash);
    if (slash == text || *slash != '/')
        return NULL;
    *y = av_strtod(slash + 1, &end);
    return end > slash + 1 && strchr(SEPARATORS, *end) ? end : NULL;
}

int spline_parse(Spline *spline, const char *name, const char *text, void *log)
{
    spline->count = 0;
    while (*(text += strspn(text, SEPARATORS))) {
        double x;
        double y;
        const char *end = read_point(text, &x, &y);
        const char *problem = end ? spline_add(spline, x, y) : "is not two numbers with a slash between";
        if (problem) {
            av_log(log, AV_LOG_ERROR, "%s: point %d, '%.*s', %s; write points from 0 to 1, as in '0/0 0.5/0.4 1/1'\n",
                   name, spline->count + 1, (int)FFMIN(strcspn(text, " \t\r\n"), 40), text, problem);
            return AVERROR(EINVAL);
        }
        text = end;
    }
    return 0;
}

/* The widths and the mean slopes of the pieces. */
typedef struct Chords {
    int count;
    double widths[MAX_SPLINE_POINTS], slopes[MAX_SPLINE_POINTS];
} Chords;

/* The slopes that make the curvature continuous, and zero at the ends, solve a tridiagonal system. */
static void natural_slopes(const Chords *chords, double *slopes)
{
    double upper[MAX_SPLINE_POINTS];
    for (int i = 0; i <= chords->count; i++) {
        const double before = i ? 1 / chords->widths[i - 1] : 0;
        const double after = i < chords->count ? 1 / chords->widths[i] : 0;
        const double pull =
            (i ? before * chords->slopes[i - 1] : 0) + (i < chords->count ? after * chords->slopes[i] : 0);
        const double pivot = 2 * (before + after) - (i ? before * upper[i - 1] : 0);
        upper[i] = after / pivot;
        slopes[i] = (3 * pull - (i ? before * slopes[i - 1] : 0)) / pivot;
    }
    for (int i = chords->count - 1; i >= 0; i--)
        slopes[i] -= upper[i] * slopes[i + 1];
}

/* That of the parabola through three points, held to what keeps the outer piece monotone. */
static double end_slope(const Chords *chords, int outer, int inner)
{
    const double own = chords->slopes[outer];
    const double share = chords->widths[outer] / (chords->widths[outer] + chords->widths[inner]);
    return av_clipd(own + (own - chords->slopes[inner]) * share, fmin(3 * own, 0), fmax(3 * own, 0));
}

static void monotone_slopes(const Chords *chords, double *slopes)
{
    for (int i = 1; i < chords->count; i++) {
        const double before = chords->slopes[i - 1];
        const double after = chords->slopes[i];
        const double share = (1 + chords->widths[i] / (chords->widths[i - 1] + chords->widths[i])) / 3;
        slopes[i] = before * after > 0 ? before * after / (share * after + (1 - share) * before) : 0;
    }
    slopes[0] = end_slope(chords, 0, 1);
    slopes[chords->count] = end_slope(chords, chords->count - 1, chords->count - 2);
}

void spline_fit(Spline *spline, bool is_monotone)
{
    SplinePoint *points = spline->points;
    Chords chords = {.count = spline->count - 1};
    double slopes[MAX_SPLINE_POINTS] = {0};
    for (int i = 0; i < chords.count; i++) {
        chords.widths[i] = points[i + 1].x - points[i].x;
        slopes[i] = slopes[i + 1] = chords.slopes[i] = (points[i + 1].y - points[i].y) / chords.widths[i];
    }
    if (chords.count > 1)
        (is_monotone ? monotone_slopes : natural_slopes)(&chords, slopes);
    for (int i = 0; i < chords.count; i++) {
        const double width = chords.widths[i];
        const double leaving = slopes[i] - chords.slopes[i];
        const double arriving = slopes[i + 1] - chords.slopes[i];
        points[i].powers[0] = slopes[i];
        points[i].powers[1] = -(2 * leaving + arriving) / width;
        points[i].powers[2] = (leaving + arriving) / (width * width);
    }
}

double spline_piece_value(const SplinePoint *start, double distance)
{
    return start->y + distance * (start->powers[0] + distance * (start->powers[1] + distance * start->powers[2]));
}

double spline_value(const Spline *spline, double x)
{
    if (!spline->count)
        return x;
    const SplinePoint *start = spline->points;
    while (start < spline->points + spline->count - 1 && start[1].x <= x)
        start++;
    return av_clipd(spline_piece_value(start, fmax(x - start->x, 0)), 0, 1);
}
