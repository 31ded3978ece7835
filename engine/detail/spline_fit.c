#include "spline_fit.h"

#include <math.h>

#include <libavutil/common.h>

#define CARRIED (SPLINE_ORDER - 1)
/* Knots beyond the blur's own reach that the solution may spread to. */
#define SPREAD 8
#define MAX_SOLVED (2 * SPLINE_MAX_RADIUS)
/* Each leaves under three quarters of the error. */
#define SOLVING_ROUNDS 60
/* The share of the tolerance that is spent on leaving out the outermost taps. */
#define TAILS_SHARE 0.4
/* The error changes slowly from one row of a cell to the next. */
#define ROWS_CHECKED 8

typedef struct Basis {
    int rows;
    double weights[1 << SPLINE_MAX_CELL_SHIFT][SPLINE_ORDER];
} Basis;

void spline_basis(int cell_rows, int row, double weights[SPLINE_ORDER])
{
    for (int side = 0; side < 2; side++) {
        const double t = fabs(side - (row + 0.5) / cell_rows);
        weights[side ? 0 : 3] = t * t * t / 6;
        weights[side ? 2 : 1] = 2.0 / 3 - t * t * (1 - t / 2);
    }
    /* With a knot for each row, nothing has to be smoothed away. */
    for (int k = 0; cell_rows == 1 && k < SPLINE_ORDER; k++)
        weights[k] = k == 1;
}

static int whole_radius(const BlurShape *shape)
{
    return shape->radius + shape->tail;
}

static double weight_at(const BlurShape *shape, int distance)
{
    return abs(distance) <= whole_radius(shape) ? shape->weights[abs(distance)] : 0;
}

static double both_sides(const double *weights, int radius)
{
    double total = weights[0];
    for (int i = 1; i <= radius; i++)
        total += 2 * weights[i];
    return total;
}

/* Gathering and expanding blur too. With these taps, all three together have the shape's weights at whole cells. */
static void solve(double *taps, int radius, const BlurShape *shape, const Basis *basis)
{
    double overlaps[SPLINE_ORDER] = {0};
    for (int row = 0; row < basis->rows; row++) {
        for (int a = 0; a < SPLINE_ORDER; a++) {
            for (int b = a; b < SPLINE_ORDER; b++)
                overlaps[b - a] += basis->weights[row][a] * basis->weights[row][b];
        }
    }
    for (int round = 0; round < SOLVING_ROUNDS; round++) {
        for (int i = 0; i <= radius; i++) {
            double missing = weight_at(shape, i * basis->rows);
            for (int k = -CARRIED; k <= CARRIED; k++)
                missing -= overlaps[abs(k)] * taps[abs(i + k)];
            taps[i] += missing / overlaps[0];
        }
    }
}

/* The worst picture is white where the fit's weight is too large, and black elsewhere. */
static double worst_error(const SplineFit *fit, const BlurShape *shape, const Basis *basis, int row)
{
    const double total = both_sides(shape->weights, whole_radius(shape));
    const int cells = FFMAX(fit->radius + CARRIED, whole_radius(shape) / basis->rows + 1);
    double error = 0;
    for (int cell = -cells; cell <= cells; cell++) {
        double knots[SPLINE_ORDER] = {0};
        for (int from = 0; from < SPLINE_ORDER; from++) {
            for (int to = 0; to < SPLINE_ORDER; to++) {
                const int distance = abs(cell + from - to);
                knots[from] += distance <= fit->radius ? fit->taps[distance] * basis->weights[row][to] : 0;
            }
        }
        for (int i = 0; i < basis->rows; i++) {
            double weight = 0;
            for (int k = 0; k < SPLINE_ORDER; k++)
                weight += knots[k] * basis->weights[i][k];
            error += fabs(weight / basis->rows - weight_at(shape, cell * basis->rows + i - row) / total);
        }
    }
    return error / 2;
}

bool fit_spline_blur(SplineFit *fit, const BlurShape *shape, int cell_rows, double tolerance)
{
    int radius = whole_radius(shape) / cell_rows + SPREAD;
    if (radius > MAX_SOLVED)
        return false;
    Basis basis = {cell_rows};
    for (int row = 0; row < cell_rows; row++)
        spline_basis(cell_rows, row, basis.weights[row]);
    double taps[MAX_SOLVED + SPLINE_ORDER] = {0};
    solve(taps, radius, shape, &basis);

    const double tails = TAILS_SHARE * tolerance * both_sides(taps, radius);
    for (double cut = 0; radius && cut + 2 * fabs(taps[radius]) <= tails; radius--)
        cut += 2 * fabs(taps[radius]);
    fit->radius = radius | 1;
    if (fit->radius > SPLINE_MAX_RADIUS)
        return false;
    const double total = both_sides(taps, fit->radius);
    for (int i = 0; i <= fit->radius; i++)
        fit->taps[i] = taps[i] / total;

    /* A cell's second half is the mirror image of its first. */
    bool fits = true;
    for (int i = 0; fits && i < FFMIN(ROWS_CHECKED, cell_rows); i++)
        fits = worst_error(fit, shape, &basis, i * FFMAX((cell_rows - 1) / 2, ROWS_CHECKED - 1) / (ROWS_CHECKED - 1)) <=
               tolerance;
    return fits;
}
