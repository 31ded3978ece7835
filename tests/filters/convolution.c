#include <math.h>

#include "detail_twins.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"

#define SHARPEN "0 -1 0 -1 5 -1 0 -1 0"
#define SLOPE_5X5 "1 2 3 4 5 0 1 2 3 4 -1 0 9 2 3 -2 -1 0 1 2 -3 -2 -1 0 1"
#define SLOPE_7X7 SLOPE_5X5 " 1 1 1 1 1 1 1 0 0 0 0 0 0 0 2 2 2 2 2 -1 -1 -1 7 3"
#define MATRICES SHARPEN "|1 2 1 2 4 2 1 2 1|-2 -1 0 -1 1 1 0 1 2|1 0 -1 2 0 -2 1 0 -1|" SLOPE_5X5 "|" SLOPE_7X7

EXAMPLES({"convolution_cuvf", SHARPEN ":1 2 1 3 1:1mode=row"})

DRAWN_VALUES({"!convolution.0m", MATRICES}, {"convolution.1m", MATRICES}, {"convolution.2m", MATRICES},
             {"convolution.3m", MATRICES}, {"convolution.0bias", "0.3|128"},
             /* Without its assembly, the stock filter crashes on these for a plane that has the default matrix. */
             {"convolution.1rdiv", ""}, {"convolution.2rdiv", ""}, {"convolution.3rdiv", ""}, {"convolution.1bias", ""},
             {"convolution.2bias", ""}, {"convolution.3bias", ""},
             /* It then also writes past its rows in column mode. */
             {"convolution.0mode", "square|row"}, {"convolution.1mode", "square|row"},
             {"convolution.2mode", "square|row"}, {"convolution.3mode", "square|row"})

typedef struct Matrix {
    int width, height;
    int weights[49];
    double rdiv, bias;
} Matrix;

/* Its total is positive, and no two of its sides are alike. */
static Matrix matrix_of(int width, int height, int scale, int seed)
{
    Matrix matrix = {width, height};
    for (int i = 0; i < width * height; i++)
        matrix.weights[i] = ((i * i + 3 * i + seed) % 11 - 3) * scale;
    matrix.weights[width * height / 2] = 23 * scale + 1;
    return matrix;
}

static const char *options_for(const Matrix *matrix, int plane)
{
    const char *weights = "";
    for (int i = 0; i < matrix->width * matrix->height; i++)
        weights = text("%s %d", weights, matrix->weights[i]);
    return text("%dm=%s:%drdiv=%g:%dbias=%g:%dmode=%s", plane, weights, plane, matrix->rdiv, plane, matrix->bias, plane,
                matrix->height == 1  ? "row"
                : matrix->width == 1 ? "column"
                                     : "square");
}

static int mirrored(int index, int count)
{
    while (count > 1 && (index < 0 || index >= count))
        index = index < 0 ? -index : 2 * (count - 1) - index;
    return count > 1 ? index : 0;
}

/* Only a result that is a hair from halfway between two levels may be either. */
static void check_plane(const AVFrame *out, const AVFrame *in, int plane, const Matrix *matrix)
{
    const int component = frame_is_rgb(in) && plane < 3 ? (plane + 1) % 3 : plane;
    const int highest = (1 << frame_depth(in)) - 1;
    EACH_SAMPLE(in, component, x, y) {
        double sum = 0;
        double total = 0;
        for (int i = 0; i < matrix->width * matrix->height; i++) {
            sum += (double)matrix->weights[i] * sample(in, component,
                                                       mirrored(x + i % matrix->width - matrix->width / 2, columns_),
                                                       mirrored(y + i / matrix->width - matrix->height / 2, rows_));
            total += matrix->weights[i];
        }
        const double expected = sum * (matrix->rdiv != 0 ? matrix->rdiv : total != 0 ? 1 / total : 1) + matrix->bias;
        if (fabs(sample(out, component, x, y) - av_clipd(expected, 0, highest)) > 0.5 + 1e-6 * highest)
            FAIL("plane %d has %d at %d,%d, not %g", plane, sample(out, component, x, y), x, y, expected);
    }
}

static void check_matrices(AVFrame *in, const Matrix matrices[4])
{
    const char *graph = "convolution_cuvf";
    for (int plane = 0; plane < 4; plane++)
        graph = text("%s%c%s", graph, plane ? ':' : '=', options_for(&matrices[plane], plane));
    trying("%s on %dx%d %s", graph, in->width, in->height, av_get_pix_fmt_name(in->format));
    const AVFrame *out = filtered(graph, in);
    for (int plane = 0; plane < component_count(in); plane++)
        check_plane(out, in, plane, &matrices[plane]);
}

TEST(every_shape_matches_the_reference)
{
    static const struct {
        const char *format;
        int width, height;
    } pictures[] = {{"nv12", 259, 5}, {"yuv420p", 7, 69}, {"p010", 35, 6}, {"rgba", 67, 3},
                    {"rgba64", 5, 4}, {"p016", 3, 35},    {"nv12", 1, 1}};
    static const int shapes[][2] = {{3, 3}, {5, 5}, {7, 7}, {1, 1}, {3, 1}, {49, 1}, {1, 5}, {1, 9}, {1, 49}};
    EACH(picture, pictures) {
        AVFrame *in = noise_frame(picture->format, picture->width, picture->height, 1);
        EACH(shape, shapes) {
            const Matrix first = matrix_of((*shape)[0], (*shape)[1], 1, 0);
            Matrix other = matrix_of((*shape)[0], (*shape)[1], 1, 5);
            other.rdiv = 0.015625;
            other.bias = 20.25;
            check_matrices(in, (Matrix[]){first, other, other, first});
        }
    }
}

TEST(each_plane_has_its_own_matrix)
{
    static const char *const formats[] = {"nv12", "p010", "yuva420p", "bgra"};
    const Matrix identity = {3, 3, {[4] = 1}};
    const Matrix edges = {3, 3, {1, 0, -1, 2, 0, -2, 1, 0, -1}, .bias = 128};
    const Matrix negative = {3, 1, {-1, -128, 127}};
    const Matrix constant = {5, 5, .bias = 77};
    EACH(format, formats) {
        AVFrame *in = scene_frame(*format, 21, 9, 1);
        check_matrices(in, (Matrix[]){identity, edges, matrix_of(1, 7, 1, 0), negative});
        check_matrices(in, (Matrix[]){negative, constant, identity, {3, 3, {[4] = 1}, .rdiv = 2e9}});
    }
}

/* Weights that are multiplied by a power of two give the same picture, from another kernel. */
TEST(all_kernels_agree_wherever_a_row_ends)
{
    for (int width = 1; width <= 34; width++) {
        trying("%d columns", width);
        AVFrame *in = noise_frame("nv12", width, width % 7 + 1, width);
        const AVFrame *first = NULL;
        for (int scale = 1; scale <= 1 << 16; scale <<= 8) {
            Matrix matrix = matrix_of(3, 3, 1, 0);
            EACH(weight, matrix.weights)
                *weight *= scale;
            const AVFrame *out = filtered(text("convolution_cuvf=%s:%s:%s", options_for(&matrix, 0),
                                               options_for(&matrix, 1), options_for(&matrix, 2)),
                                          in);
            first = first ? first : out;
            CHECK_FRAMES(out, first, 0);
        }
    }
}

TEST(large_weights_neither_round_nor_wrap)
{
    const Matrix cancelling = {1, 3, {INT_MAX, 1, -INT_MAX}, .rdiv = 1};
    const Matrix large = matrix_of(7, 7, 90000000, 0);
    check_matrices(flat_frame("yuv444p16", 9, 5, 65533, 3, 12345), (Matrix[]){cancelling, cancelling, large, large});
    check_matrices(noise_frame("p010", 9, 5, 1), (Matrix[]){large, cancelling, large, large});
}

static void check_twin(const char *graph, AVFrame *in)
{
    trying("%s on %s", graph, av_get_pix_fmt_name(in->format));
    CHECK_FRAMES(twin_outputs(graph, &in, 1)->at[0], filtered(graph, in), 1);
}

TEST(the_twin_has_stocks_edges_and_rdiv_and_reads_what_stock_does)
{
    static const char *const formats[] = {"yuv420p", "yuv422p10", "gbrap12", "gray16"};
    static const char *const graphs[] = {
        "convolution=-2 -1 0 -1 1 1 0 1 2:" SLOPE_5X5 ":" SLOPE_7X7 ":0rdiv=0.5:1bias=7",
        "convolution=" SLOPE_7X7 ":1 2 5:" SLOPE_5X5 ":0mode=column:1mode=row:2mode=row:2rdiv=0.02",
        "convolution=1.5|2x|0.1 +1 1 1 1 1 3:" SLOPE_7X7 " 5 5"};
    EACH(format, formats) {
        EACH(graph, graphs)
            check_twin(*graph, noise_frame(*format, 64, 52, 1));
    }
    AVFrame *piece;
    for (int i = 0; (piece = footage_piece(i, "yuv420p")); i++)
        check_twin("convolution=" SHARPEN ":" SLOPE_5X5 ":1 1 1 1 1 1 1 1 1", piece);
}

/* Older FFmpegs hold these in deeper frames. */
TEST(the_bias_is_in_the_sources_levels)
{
    static const char *const formats[] = {"yuv444p10le", "yuv420p12le", "gbrp10le", "yuv420p"};
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = flat_frame(*format, 16, 8, 100, 100, 100);
        const char *filters = text("convolution_cuvf=0bias=120:1bias=120:2bias=120,hwdownload_cuvf=format=%s", *format);
        CHECK_FRAMES(filtered(filters, in), flat_frame(*format, 16, 8, 220, 220, 220), 0);
    }
}

TEST(a_bad_matrix_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"1 2 1 2 0.4 2 1 2 1", "Weight 5 of 0m is \"0.4\""},
        {"2m='1,2,1'", "Weight 1 of 2m is \"1,2,1\""},
        {"3m=1 2147483648 1:3mode=row", "Weight 2 of 3m is \"2147483648\""},
        {"1m=1 2 1", "1m has 3 weights: give 9, 25 or 49"},
        {"0m=''", "0m has 0 weights"},
        {"1 1:0mode=column", "0m has 2 weights: a row or column needs an odd number"},
        {SLOPE_7X7 " 1 1:0mode=row", "0m has more than 49 weights"},
    };
    AVFrame *in = new_frame("nv12", 16, 16);
    EACH(c, cases)
        check_refused_at_set_up(text("convolution_cuvf=%s", (*c)[0]), &in, (*c)[1]);
}

TEST(a_command_takes_effect_and_a_bad_one_changes_nothing)
{
    AVFrame *in = scene_frame("nv12", 20, 12, 1);
    Graph *graph = opened_graph("convolution_cuvf", &in);
    CHECK_FRAMES(next_output(graph, in), in, 0);
    CHECK_OK(graph_command(graph, "convolution_cuvf", "0mode", "row"));
    CHECK_OK(graph_command(graph, "convolution_cuvf", "0m", "1|2\r\n3\t4 5"));
    CHECK(graph_command(graph, "convolution_cuvf", "0mode", "square") < 0);
    CHECK(graph_command(graph, "convolution_cuvf", "3m", "1 1") < 0);
    in->pts++;
    check_plane(next_output(graph, in), in, 0, &(Matrix){5, 1, {1, 2, 3, 4, 5}});
}
