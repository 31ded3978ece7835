/* The network runner on layers that are built here, against double precision. */
#include <math.h>
#include <string.h>

#include <libavutil/lfg.h>

#include "engine/network/runner.h"
#include "engine/network/stages.h"
#include "tests/reference/network.h"
#include "tests/support/check.h"
#include "tests/support/gpu.h"

#define PLENTY ((size_t)1 << 30)
/* A half is within 2^-11 of a value, and a layer rounds its weights, its sums and its steps' result. */
#define ERROR_OF_A_LAYER (3 * 0x1p-11)

static AVLFG random_state;
static Network net;

static float *random_floats(int count, double low, double high)
{
    float *values = scratch(sizeof(*values) * count);
    for (int i = 0; i < count; i++)
        values[i] = (float)(low + (high - low) * av_lfg_get(&random_state) * 0x1p-32);
    return values;
}

/* On a real GPU, tall enough that a block's rows do not all lie at the ends of its walk. */
static void start(int channels, int width, int height)
{
    av_lfg_init(&random_state, width);
    net = (Network){{channels, width, is_emulated() ? height : 16 * height + 1}, scratch(32 * sizeof(Layer)), 0, 1};
}

static Layer *add(LayerKind kind, int channels)
{
    Layer *layer = &net.layers[net.layer_count];
    *layer = (Layer){kind, {net.layer_count}, 1, *network_map(&net, net.layer_count), .operand = -1};
    layer->shape.channels = channels;
    net.layer_count++;
    return layer;
}

static int windows_in(int extent, const Window *window)
{
    return (extent + 2 * window->before - (window->size - 1) * window->dilation - 1) / window->stride + 1;
}

static void convolve_with(int channels, Window x, Window y, int groups)
{
    const int terms = network_map(&net, net.layer_count)->channels / groups * x.size * y.size;
    const double bound = sqrt(4.5 / terms);
    Layer *layer = add(LAYER_CONVOLUTION, channels);
    layer->convolution =
        (Convolution){x, y, groups, random_floats(channels * terms, -bound, bound), random_floats(channels, -0.3, 0.3)};
    layer->shape.width = windows_in(layer->shape.width, &x);
    layer->shape.height = windows_in(layer->shape.height, &y);
}

static void convolve(int channels, int size)
{
    convolve_with(channels, (Window){size, 1, 1, size / 2}, (Window){size, 1, 1, size / 2}, 1);
}

static void step(StepAction action, StepOperand operand)
{
    Layer *layer = &net.layers[net.layer_count - 1];
    layer->steps[layer->step_count++] = (Step){action, operand, random_floats(layer->shape.channels, 0.2, 0.6)};
}

static void step_with_map(StepAction action, int map, int repeat)
{
    step(action, OPERAND_MAP);
    net.layers[net.layer_count - 1].operand = map;
    net.layers[net.layer_count - 1].operand_repeat = repeat;
}

/* Positions run past both ends of the input, where they read the fill. */
static Taps random_taps(int outputs, int inputs, int count)
{
    const Taps taps = {count, scratch(sizeof(int32_t) * outputs * count), random_floats(outputs * count, 0.2, 0.6)};
    for (int i = 0; i < outputs * count; i++) {
        const int place = i / count * (inputs + 4) / outputs + i % count - 3;
        taps.places[i] = place >= 0 && place < inputs ? place : -1;
    }
    return taps;
}

static void resample(int width, int height, int taps, bool maximum)
{
    Layer *layer = add(LAYER_SAMPLING, network_map(&net, net.layer_count)->channels);
    layer->sampling = (Sampling){random_taps(width, layer->shape.width, taps),
                                 random_taps(height, layer->shape.height, taps), maximum, -0.25F};
    layer->shape = (MapShape){layer->shape.channels, width, height};
}

/* From the last map and another. The first cell is one of theirs, whole. */
static void rearrange(int channels, int other, int up, int down)
{
    Layer *layer = add(LAYER_REARRANGEMENT, channels);
    Pick *picks = scratch(sizeof(*picks) * channels * up * up);
    layer->inputs[layer->input_count++] = other;
    for (int i = 0; i < channels * up * up; i++) {
        const unsigned choice = av_lfg_get(&random_state);
        const int source = network_map(&net, layer->inputs[choice % 2])->channels;
        picks[i] = i < 8 ? (Pick){0, i}
                         : (Pick){i % 7 ? (int)(choice % 2) : -1, (choice >> 1) % source, i % down, i / 3 % down};
    }
    layer->rearrangement = (Rearrangement){up, down, picks};
    layer->shape = (MapShape){channels, layer->shape.width / down * up, layer->shape.height / down * up};
}

typedef struct Run {
    GpuStream stream;
    const uint16_t *picture; /* cells */
    uint16_t *result;        /* [group][y][x][8] */
    int tiles;
} Run;

static int read_picture(void *opaque, const MapView *view)
{
    const Run *run = opaque;
    const MapArea *area = &view->area;
    for (int y = area->top; y < area->bottom; y++)
        CHECK_OK(DRIVER_CALL(NULL, cuMemcpyHtoDAsync,
                             view->origin + (size_t)y * view->row_step + area->left * CELL_BYTES,
                             run->picture + (y * net.picture.width + area->left) * CELL_CHANNELS,
                             (area->right - area->left) * CELL_BYTES, run->stream.handle));
    return 0;
}

static int write_result(void *opaque, const MapView *view, MapArea tile)
{
    Run *run = opaque;
    const MapShape *shape = network_map(&net, net.layer_count);
    run->tiles++;
    for (int group = 0; group < groups_in(shape->channels); group++) {
        const CUDA_MEMCPY2D copy = {
            .srcMemoryType = CU_MEMORYTYPE_DEVICE,
            .srcDevice =
                view->origin + (size_t)tile.top * view->row_step + group * view->group_step + tile.left * CELL_BYTES,
            .srcPitch = view->row_step,
            .dstMemoryType = CU_MEMORYTYPE_HOST,
            .dstHost = run->result + ((group * shape->height + tile.top) * shape->width + tile.left) * CELL_CHANNELS,
            .dstPitch = shape->width * CELL_BYTES,
            .WidthInBytes = (tile.right - tile.left) * CELL_BYTES,
            .Height = tile.bottom - tile.top};
        CHECK_OK(DRIVER_CALL(NULL, cuMemcpy2DAsync, &copy, run->stream.handle));
    }
    return 0;
}

static size_t result_bytes(void)
{
    const MapShape *shape = network_map(&net, net.layer_count);
    return (size_t)groups_in(shape->channels) * shape->width * shape->height * CELL_BYTES;
}

/* The result is NULL if the runner refuses. */
static Run run_on(const uint16_t *picture, bool tensor_cores, size_t bytes)
{
    Run run = {.picture = picture};
    NetworkRunner *runner;
    CHECK_OK(gpu_stream_open(&run.stream, test_device(), 0, NULL));
    CHECK_OK(gpu_begin(&run.stream));
    if (network_runner_create(&runner, &run.stream, &net, &(RunnerSettings){bytes, 1, tensor_cores}) >= 0) {
        run.result = scratch(result_bytes());
        CHECK_OK(network_run(runner, &run.stream, &(NetworkEnds){&run, read_picture, write_result}));
    }
    CHECK_OK(gpu_end(&run.stream, 0));
    network_runner_free(&runner, &run.stream);
    gpu_stream_close(&run.stream);
    return run;
}

static double value_of(uint16_t half)
{
    const int exponent = half >> 10 & 31;
    return (half & 0x8000 ? -1 : 1) * ldexp((half & 1023) + (exponent ? 1024 : 0), FFMAX(exponent, 1) - 25);
}

static const uint16_t *random_picture(const double **values)
{
    const int area = net.picture.width * net.picture.height;
    uint16_t *cells = scratch(area * CELL_BYTES);
    double *planes = scratch(sizeof(*planes) * area * net.picture.channels);
    for (int i = 0; i < area * net.picture.channels; i++)
        planes[i] = value_of(cells[i % area * CELL_CHANNELS + i / area] = 0x3000 + av_lfg_get(&random_state) % 0xC00);
    *values = planes;
    return cells;
}

static void check_values(const uint16_t *result, const double *expected)
{
    const MapShape *shape = network_map(&net, net.layer_count);
    const int area = shape->width * shape->height;
    double peak = 0;
    for (int i = 0; i < area * shape->channels; i++)
        peak = fmax(peak, fabs(expected[i]));
    CHECK(peak > 0.1);
    for (int i = 0; i < area * groups_in(shape->channels) * CELL_CHANNELS; i++) {
        const int channel = i / area;
        const double value = value_of(result[(channel / 8 * area + i % area) * 8 + channel % 8]);
        if (channel < shape->channels)
            CHECK_NEAR(value, expected[i], peak * ERROR_OF_A_LAYER * sqrt(net.layer_count));
        else
            CHECK_EQUAL(value, 0);
    }
}

/* With `in_tiles`, the memory is halved until there are at least four. */
static void check_network(bool in_tiles)
{
    const double *values;
    const uint16_t *picture = random_picture(&values);
    const double *expected = reference_network(&net, values);
    for (int tensor_cores = 0; tensor_cores < 2; tensor_cores++) {
        const Run whole = run_on(picture, tensor_cores, PLENTY);
        CHECK_EQUAL(whole.tiles, 1);
        check_values(whole.result, expected);
        Run tiled = {0};
        for (size_t bytes = net.picture.width * net.picture.height * CELL_BYTES * 3; in_tiles && tiled.tiles < 4;
             bytes /= 2) {
            tiled = run_on(picture, tensor_cores, bytes);
            CHECK(tiled.result && memcmp(tiled.result, whole.result, result_bytes()) == 0);
        }
    }
}

static int launches(void)
{
    return network_stages(&net, true, scratch(sizeof(Stage) * net.layer_count));
}

static void compact(int width, int hidden)
{
    for (int i = 0; i <= hidden; i++) {
        convolve(width, 3);
        step(i == 1 ? STEP_SILU : STEP_LEAK, i == 1 ? OPERAND_NONE : OPERAND_CONSTANTS);
    }
    convolve(4 * net.picture.channels, 3);
    step_with_map(STEP_ADD, 0, 4);
}

TEST(narrow_layers_stay_on_the_chip_and_wide_ones_take_a_launch_each)
{
    static const struct {
        int width, hidden, launches;
    } cases[] = {{5, 1, 1}, {16, 4, 1}, {20, 4, 2}, {32, 1, 1}, {44, 1, 3}, {64, 1, 3}, {76, 0, 2}};
    EACH(item, cases) {
        trying("%d channels", item->width);
        start(item->width % 8 ? 3 : 1, 67, 5);
        compact(item->width, item->hidden);
        CHECK_EQUAL(launches(), item->launches);
        check_network(false);
    }
}

TEST(a_chain_may_narrow_and_widen)
{
    static const int widths[] = {30, 7, 19, 9, 2, 26, 3};
    start(3, 1, 9);
    EACH(width, widths)
        convolve(*width, 3);
    check_network(false);
}

TEST(a_residual_may_repeat_its_channels)
{
    static const int cases[][2] = {{3, 9}, {11, 1}, {11, 3}, {1, 13}, {26, 2}};
    EACH(item, cases) {
        trying("%d channels, %d times each", (*item)[0], (*item)[1]);
        start(1, 66, 2);
        convolve((*item)[0], 1);
        convolve((*item)[0] * (*item)[1], 3);
        step(STEP_LEAK, OPERAND_CONSTANTS);
        step_with_map(STEP_ADD, 1, (*item)[1]);
        check_network(false);
    }
}

TEST(a_gate_in_either_order)
{
    for (int sum_first = 0; sum_first < 2; sum_first++) {
        start(3, 40, 5);
        convolve(28, 1);
        convolve(28, 3);
        step(STEP_SAVE, OPERAND_NONE);
        for (int part = 0; part < 2; part++) {
            if (part != sum_first) {
                step_with_map(STEP_ADD, 1, 1);
            } else {
                step(STEP_SIGMOID, OPERAND_NONE);
                step(STEP_SUBTRACT, OPERAND_CONSTANTS);
            }
            step(part ? STEP_MULTIPLY : STEP_SWAP, part ? OPERAND_SAVED : OPERAND_NONE);
        }
        check_network(false);
    }
}

TEST(any_window_and_groups)
{
    start(3, 150, 13);
    convolve_with(36, (Window){5, 2, 1, 1}, (Window){2, 1, 3, 4}, 3);
    convolve_with(72, (Window){3, 1, 2, 2}, (Window){1, 3, 1, 0}, 36);
    convolve_with(18, (Window){1, 1, 1, -1}, (Window){1, 1, 1, 0}, 2);
    convolve(3, 9);
    check_network(false);
}

TEST(every_step)
{
    for (StepAction action = STEP_ADD; action <= STEP_SILU; action++) {
        trying("action %d", action);
        start(3, 35, 3);
        add(LAYER_COPY, 3);
        step(STEP_SAVE, OPERAND_NONE);
        if (action != STEP_DIVIDE_INTO)
            step(STEP_SUBTRACT, OPERAND_CONSTANTS);
        step(action, action <= STEP_LEAK ? OPERAND_CONSTANTS : OPERAND_NONE);
        step(STEP_SWAP, OPERAND_NONE);
        step_with_map(STEP_DIVIDE, 0, 3);
        step(STEP_MULTIPLY, OPERAND_SAVED);
        check_network(false);
    }
}

TEST(tiles_equal_the_whole)
{
    start(3, 84, 44);
    convolve(10, 3);
    convolve(10, 3);
    convolve(10, 3);
    step_with_map(STEP_ADD, 1, 1);
    rearrange(13, 0, 1, 2);
    resample(19, net.picture.height / 5, 3, true);
    resample(net.picture.width, net.picture.height, 2, false);
    step_with_map(STEP_MULTIPLY, 0, 5);
    rearrange(9, 1, 2, 1);
    check_network(true);
}

TEST(too_little_memory_names_what_would_do)
{
    const double *values;
    start(1, 40, 20);
    convolve(8, 5);
    const uint16_t *picture = random_picture(&values);
    CHECK(!run_on(picture, true, 1000).result && logged("scratch="));
    const long needed = strtol(strstr(logged_text(), "scratch=") + strlen("scratch="), NULL, 10);
    check_values(run_on(picture, true, needed * 1024).result, reference_network(&net, values));
}
