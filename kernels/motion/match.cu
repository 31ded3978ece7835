/* Each thread finds one cell's vector: the best of its neighbours' guesses, then of the pixels around that, and then
 * the fraction that the window's slopes point to. A vector costs more the further it is from its neighbours'. */
#include "windows.cuh"

constexpr int AREA = WINDOW * WINDOW;

/* Costs are sums of a window's differences, in codes. */
constexpr float STRAIN_COST = 0.4F;    /* of each step between a vector and a neighbour's */
constexpr int MOST_STRAIN = 100;       /* steps, so that the edge of a moving thing can be sharp */
constexpr float OUTSIDE_COST = 700;    /* at most, of a window that has left the picture */
constexpr float LEAST_STIFFNESS = 300; /* of the neighbours' pull, against the window's squared slopes */
constexpr int FAR_CELLS = 3;           /* to the guesses from beyond the neighbours */
constexpr int SAME_STEPS = 2;          /* a guess this near to the best is not tried */
constexpr int ALIKE_STEPS = 8;         /* a neighbour this near to it is part of the same thing */

/* Half the difference of the pixels on each side, as signed bytes. */
DEVICE Window slopes_of(const MotionLevel &level, Point centre, Point step)
{
    const Window after = window_at(level, centre + step);
    const Window before = window_at(level, centre - step);
    Window slopes;
    UNROLL
    for (int i = 0; i < WINDOW_WORDS; i++)
        slopes.word[i] = ((after.word[i] >> 1 | 0x80 * ONES) - (before.word[i] >> 1 & 0x7F * ONES)) ^ 0x80 * ONES;
    return slopes;
}

/* Sums over a window, of the products of its slopes with each other and with what it differs from another by. */
struct Moments {
    float xx, xy, yy, x, y;
};

DEVICE Moments moments_of(const MotionLevel &level, Point centre, const Window &own, const Window &seen)
{
    const Window across = slopes_of(level, centre, {MOTION_STEPS, 0});
    const Window down = slopes_of(level, centre, {0, MOTION_STEPS});
    /* The first factor of a product is unsigned, so slopes come with 128 added, which is taken off again. */
    constexpr uint32_t BIAS = 0x80 * ONES;
    int xx = 0, xy = 0, yy = 0, own_x = 0, own_y = 0, seen_x = 0, seen_y = 0, bias_x = 0, bias_y = 0;
    UNROLL
    for (int i = 0; i < WINDOW_WORDS; i++) {
        xx = dot_signed_bytes(across.word[i] ^ BIAS, across.word[i], xx);
        xy = dot_signed_bytes(across.word[i] ^ BIAS, down.word[i], xy);
        yy = dot_signed_bytes(down.word[i] ^ BIAS, down.word[i], yy);
        own_x = dot_signed_bytes(own.word[i], across.word[i], own_x);
        own_y = dot_signed_bytes(own.word[i], down.word[i], own_y);
        seen_x = dot_signed_bytes(seen.word[i], across.word[i], seen_x);
        seen_y = dot_signed_bytes(seen.word[i], down.word[i], seen_y);
        bias_x = dot_signed_bytes(BIAS, across.word[i], bias_x);
        bias_y = dot_signed_bytes(BIAS, down.word[i], bias_y);
    }
    return {static_cast<float>(xx - bias_x), static_cast<float>(xy - bias_y), static_cast<float>(yy - bias_y),
            static_cast<float>(own_x - seen_x), static_cast<float>(own_y - seen_y)};
}

DEVICE float error_between(const Window &a, const Window &b)
{
    Window apart;
    UNROLL
    for (int i = 0; i < WINDOW_WORDS; i++)
        apart.word[i] = byte_distances(a.word[i], b.word[i]);
    const auto brighter = static_cast<float>(sum_of(a) - sum_of(b));
    const auto squares = static_cast<float>(sum_of_squares(apart));
    return fast_sqrt(larger(squares - brighter * brighter * (15.0F / 16 / AREA), 0.0F) / AREA);
}

struct Search {
    MotionLevel level, other;
    MotionField guesses;
    int source;
    Point cell, centre;
    Window own;
    Point around[9];
    Point best;
    float least;
};

DEVICE Point guess_at(const Search &search, Point offset)
{
    if (search.source == GUESSES_NONE)
        return {};
    const int coarser = search.source == GUESSES_COARSER;
    return vector_at(search.guesses, Point{search.cell.x >> coarser, search.cell.y >> coarser} + offset) *
           (1 + coarser);
}

DEVICE void consider(Search &search, Point vector)
{
    int strain = 0;
    UNROLL
    for (int i = 0; i < 9; i++)
        strain += smaller(distance(vector, search.around[i]), MOST_STRAIN);
    float cost = static_cast<float>(strain) * STRAIN_COST;
    if (cost >= search.least)
        return;
    const Point target = search.centre + vector;
    const auto unlike = static_cast<float>(difference(search.own, window_at(search.other, target)));
    /* Nothing is known of what has left the picture, so there the neighbours decide. */
    cost += is_inside(search.other, target) ? unlike : smaller(unlike, OUTSIDE_COST);
    if (cost < search.least) {
        search.least = cost;
        search.best = vector;
    }
}

DEVICE void try_guesses(Search &search, const MotionField &opposite, bool looks_around)
{
    enum { NEAR = 9, FAR = NEAR + 4, STILL = FAR, OPPOSITE };
    const bool has_opposite = search.source == GUESSES_SAME_LEVEL && opposite.address;
    UNROLL_BY(1)
    for (int i = 0; i <= (has_opposite ? OPPOSITE : STILL); i++) {
        Point vector = {};
        if (i < FAR)
            vector = guess_at(search, i < NEAR ? neighbour((i + 4) % 9) : neighbour(2 * (i - NEAR) + 1) * FAR_CELLS);
        else if (i == OPPOSITE)
            vector = vector - vector_at(opposite, cell_at(search.centre + search.best));
        if (!i || distance(vector, search.best) > (i == STILL ? 0 : SAME_STEPS))
            consider(search, vector);
    }
    const Point start = search.best;
    UNROLL_BY(1)
    for (int i = 0; looks_around && i < 8; i++)
        consider(search, start + neighbour(i + (i >= 4)) * MOTION_STEPS);
}

/* The mean of the neighbours that move much like the cell. */
DEVICE void find_pull(const Search &search, float &x, float &y)
{
    float total = 1e-3F;
    x = y = 0;
    UNROLL
    for (int i = 0; i < 9; i++) {
        const Point away = search.around[i] - search.best;
        const float weight = distance(away, {}) < ALIKE_STEPS ? 1 : 0;
        x += weight * static_cast<float>(away.x);
        y += weight * static_cast<float>(away.y);
        total += weight;
    }
    x *= fast_reciprocal(total);
    y *= fast_reciprocal(total);
}

/* A step of least squares (Lucas and Kanade). Returns the mean squared slope in the direction that has least. */
DEVICE float refine(Search &search)
{
    const Point target = search.centre + search.best;
    const Window seen = window_at(search.other, target);
    const auto [xx, xy, yy, unlike_x, unlike_y] = moments_of(search.level, search.centre, search.own, seen);
    if (is_inside(search.other, target)) {
        const auto unlike = static_cast<float>(difference(search.own, seen));
        const float stiffness = LEAST_STIFFNESS + unlike;
        float x, y;
        find_pull(search, x, y);
        x = x * stiffness + unlike_x * MOTION_STEPS;
        y = y * stiffness + unlike_y * MOTION_STEPS;
        const float inverse = fast_reciprocal((xx + stiffness) * (yy + stiffness) - xy * xy);
        const Point change =
            rounded(((yy + stiffness) * x - xy * y) * inverse, ((xx + stiffness) * y - xy * x) * inverse);
        if (unlike > 0)
            search.best = search.best + Point{clamp(change.x, -MOTION_STEPS, MOTION_STEPS),
                                              clamp(change.y, -MOTION_STEPS, MOTION_STEPS)};
    }
    return larger(xx + yy - fast_sqrt((xx - yy) * (xx - yy) + 4 * xy * xy), 0.0F) / (2 * AREA);
}

KERNEL(KERNEL_NAME, MatchParams, MOTION_THREADS_X *MOTION_THREADS_Y, 8)
{
    const bool back = block_z();
    const MotionField found = one_of(back, params.found[0], params.found[1]);
    const Point cell = own_cell();
    if (cell.x >= found.columns || cell.y >= found.rows)
        return;
    const MotionLevel level = one_of(back, params.levels[0], params.levels[1]);
    Search search = {level,
                     one_of(back, params.levels[1], params.levels[0]),
                     one_of(back, params.guesses[0], params.guesses[1]),
                     params.source,
                     cell,
                     centre_of(cell),
                     window_at(level, centre_of(cell)),
                     {},
                     {},
                     1e9F};
    UNROLL
    for (int i = 0; i < 9; i++)
        search.around[i] = guess_at(search, neighbour(i));
    try_guesses(search, one_of(back, params.guesses[1], params.guesses[0]), params.looks_around);
    const float detail = refine(search);

    const Point target = search.centre + search.best;
    const float error = error_between(search.own, window_at(search.other, target));
    const float confidence = is_inside(search.other, target) ? detail * fast_reciprocal(detail + error * error + 2) : 0;
    const uint32_t rating = static_cast<uint32_t>(error * 16) |
                            static_cast<uint32_t>(smaller(contrast_of(search.own) * 2, 255.0F)) << 16 |
                            static_cast<uint32_t>(confidence * 255) << 24;
    store(cell_address(found, cell), Words2{{packed(search.best), rating}});
}
