/* An application's filter with several inputs, neighbouring frames, dropped output and enable=. */
#include <libavfilter/buffersrc.h>
#include <libavutil/opt.h>

#include "cuvf.h"
#include "tests/support/graph.h"

#define ABSENT 1

/* Row i of its output lists the first sample of each frame that it was shown of input i, from the earliest on. */
typedef struct Lister {
    int inputs, earlier, later, keep_every, shift;
    void *log;
    CuvfShape shapes[3];
} Lister;

#define NUMBER(name, value)                                                                                      \
    {                                                                                                            \
#name, .offset = offsetof(Lister, name), .type = AV_OPT_TYPE_INT, .default_val.i64 = (value), .min = -1, \
               .max = 999, .flags = AV_OPT_FLAG_RUNTIME_PARAM                                                    \
    }
static const AVOption options[] = {NUMBER(inputs, 1),     NUMBER(earlier, 0), NUMBER(later, 0),
                                   NUMBER(keep_every, 1), NUMBER(shift, 0),   {0}};

static int configured;
static struct {
    int init, configure, process;
} outcomes;

static int init(void *state, CuvfSetup *setup)
{
    Lister *lister = state;
    lister->log = setup->log;
    setup->inputs = lister->inputs;
    setup->earlier = lister->earlier;
    setup->later = lister->later;
    return outcomes.init;
}

static int configure(void *state, const CuvfShape *input, CuvfShape *output)
{
    Lister *lister = state;
    (void)output;
    configured++;
    memcpy(lister->shapes, input, lister->inputs * sizeof(*input));
    av_log(lister->log, AV_LOG_INFO, "Logged for %s.\n", ((const AVFilterContext *)lister->log)->name);
    return outcomes.configure;
}

static int list_frame(const CuvfTurn *turn, const AVFrame *frame, const CuvfShape *shape, int x, int y)
{
    if (frame->width != shape->width || frame->height != shape->height ||
        frame->crop_left | frame->crop_right | frame->crop_top | frame->crop_bottom)
        return AVERROR_BUG;
    const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = (CUdeviceptr)frame->data[0],
                                .srcPitch = frame->linesize[0],
                                .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                .dstDevice =
                                    (CUdeviceptr)turn->output->data[0] + (size_t)y * turn->output->linesize[0] + x,
                                .dstPitch = turn->output->linesize[0],
                                .WidthInBytes = 1,
                                .Height = 1};
    return DRIVER_CALL(turn->log, cuMemcpy2DAsync, &copy, turn->stream);
}

static int process_turn(void *state, CuvfTurn *turn)
{
    const Lister *lister = state;
    AVFrame *output = turn->output;
    int status = turn->log == lister->log && turn->struct_size == sizeof(*turn) ? outcomes.process : AVERROR_BUG;
    for (int i = 0; !status && i < 2; i++)
        status = DRIVER_CALL(turn->log, cuMemsetD8Async, (CUdeviceptr)output->data[i], ABSENT,
                             (size_t)output->linesize[i] * (output->height >> i), turn->stream);
    for (int i = 0; i < turn->inputs; i++) {
        for (int distance = -turn->earlier; !status && distance <= turn->later; distance++) {
            if (turn->frames[i][distance])
                status = list_frame(turn, turn->frames[i][distance], &lister->shapes[i], turn->earlier + distance, i);
        }
    }
    turn->drop = turn->number % lister->keep_every != 0;
    output->pts += lister->shift * turn->time_base_den / turn->time_base_num;
    return status;
}

static const CuvfFilterType lister_type = {.struct_size = sizeof(CuvfFilterType),
                                           .name = "lister",
                                           .state_size = sizeof(Lister),
                                           .options = options,
                                           .configure = configure,
                                           .inputs = 3,
                                           .flags = CUVF_FILTER_TAKES_ENABLE,
                                           .init = init,
                                           .process_turn = process_turn};

static void register_lister(void)
{
    if (!avfilter_get_by_name("lister"))
        CHECK_OK(cuvf_filter_register(&lister_type));
    configured = 0;
    memset(&outcomes, 0, sizeof(outcomes));
}

static AVFrame *level(int value, int width)
{
    return to_gpu(flat_frame("nv12", width, 4, value, 128, 128));
}

static const char *row_of(AVFrame *frame, int row, int count)
{
    const AVFrame *host = to_host(frame);
    const char *listed = "";
    for (int x = 0; x < count; x++) {
        const int value = sample(host, 0, x, row);
        listed = text("%s%s%s", listed, x ? " " : "", value == ABSENT ? "-" : text("%d", value));
    }
    return listed;
}

static void check_rows(const Frames *out, int row, int count, const char *expected)
{
    const char *rows = "";
    for (int n = 0; n < out->count; n++)
        rows = text("%s%s%s", rows, n ? ", " : "", row_of(out->at[n], row, count));
    if (strcmp(rows, expected) != 0)
        FAIL("row %d has '%s', not '%s'", row, rows, expected);
}

static Frames *run(const char *description, AVFrame *const *inputs, int stride, int count)
{
    Frames *out = scratch(sizeof(*out));
    CHECK_OK(run_graph(opened_graph(description, inputs), inputs, stride, count, out));
    return out;
}

static void send_at(Graph *graph, int input, AVFrame *frame, int64_t pts)
{
    frame->pts = pts;
    CHECK_OK(graph_send(graph, input, frame));
}

TEST(later_frames_delay_the_output_and_none_is_lost)
{
    register_lister();
    Graph *graph = opened_graph("lister=earlier=1:later=2", (AVFrame *[]){level(0, 8)});
    Frames out = {0};
    for (int n = 0; n < 4; n++) {
        send_at(graph, 0, flat_frame("nv12", 8, 4, 10 + n, 128, 128), n);
        CHECK_OK(graph_collect(graph, 0, &out));
        CHECK_EQUAL(out.count, FFMAX(n - 1, 0));
    }
    CHECK_OK(graph_send(graph, 0, NULL));
    CHECK_OK(graph_collect(graph, 0, &out));
    check_rows(&out, 0, 4, "- 10 11 12, 10 11 12 13, 11 12 13 -, 12 13 - -");
    for (int n = 0; n < out.count; n++)
        CHECK_EQUAL(out.at[n]->pts, n);
}

TEST(a_command_reaches_the_frames_that_wait_and_leaves_the_window_alone)
{
    register_lister();
    Graph *graph = opened_graph("lister=earlier=1:later=1", (AVFrame *[]){level(0, 8)});
    Frames out = {0};
    for (int n = 0; n < 3; n++) {
        if (n == 2) {
            CHECK_OK(graph_command(graph, "lister", "earlier", "100"));
            CHECK_OK(graph_command(graph, "lister", "later", "100"));
            CHECK_OK(graph_command(graph, "lister", "inputs", "3"));
            CHECK_OK(graph_command(graph, "lister", "shift", "1"));
        }
        send_at(graph, 0, level(10 + n, 8), n);
        CHECK_OK(graph_collect(graph, 0, &out));
    }
    check_rows(&out, 0, 4, "- 10 11 -, 10 11 12 -");
    CHECK(out.at[0]->pts == 0 && out.at[1]->pts == 26);
}

static int report_option(void *state, CuvfSetup *setup)
{
    av_log(setup->log, AV_LOG_INFO, "Its own option is %d.\n", *(int *)state);
    return AVERROR(EINVAL);
}

TEST(an_option_may_not_clash_with_one_that_the_type_asks_for)
{
    static const char *const names[] = {"enable", "eof_action", "shortest", "repeatlast", "ts_sync_mode", "priority"};
    static AVOption own[FF_ARRAY_ELEMS(names)][2];
    static char filter_names[FF_ARRAY_ELEMS(names)][16];
    for (size_t i = 0; i < FF_ARRAY_ELEMS(names); i++) {
        trying("%s", names[i]);
        clear_log();
        own[i][0] = (AVOption){names[i], .type = AV_OPT_TYPE_INT, .max = 9};
        snprintf(filter_names[i], sizeof(*filter_names), "own%zu", i);
        CuvfFilterType type = lister_type;
        type.name = filter_names[i];
        type.options = own[i];
        type.init = report_option;
        if (strcmp(names[i], "priority") != 0) {
            CHECK(cuvf_filter_register(&type) < 0 && logged(text("option %s of own%zu is built into", names[i], i)));
            type.inputs = type.flags = 0;
        }
        CHECK_OK(cuvf_filter_register(&type));
        /* An old FFmpeg keeps that name for itself, in any filter. */
        if (strcmp(names[i], "enable") != 0)
            CHECK_REFUSED(text("own%zu=%s=7", i, names[i]), level(10, 8), "Its own option is 7.");
    }
}

TEST(a_window_never_mixes_shapes)
{
    register_lister();
    AVFrame *first_changes[] = {level(10, 8), level(11, 8), level(12, 16), level(13, 16)};
    check_rows(run("lister=earlier=1:later=1", first_changes, 1, 4), 0, 3, "- 10 11, 10 11 -, - 12 13, 12 13 -");
    CHECK_EQUAL(configured, 2);

    AVFrame *second_changes[] = {level(10, 8), level(20, 6), level(11, 8), level(21, 6), level(12, 8), level(22, 12)};
    const Frames *out = run("lister=inputs=2:earlier=1:later=1", second_changes, 2, 3);
    check_rows(out, 0, 3, "- 10 11, 10 11 12, 11 12 -");
    check_rows(out, 1, 3, "- 20 21, 20 21 -, - 22 -");
    CHECK_EQUAL(configured, 4);
}

TEST(inputs_are_paired_by_time)
{
    register_lister();
    static const char *const cases[][2] = {
        {"", "10, 20, 20, 21, 21"}, {":shortest=1", "10, 20, 20, 21"}, {":eof_action=pass", "10, 20, 20, 21, 14"}};
    EACH(given, cases) {
        trying("%s", (*given)[0]);
        Graph *graph = opened_graph(text("lister=inputs=2%s", (*given)[0]), (AVFrame *[]){level(0, 8), level(0, 6)});
        send_at(graph, 1, level(20, 6), 1);
        send_at(graph, 1, level(21, 6), 3);
        for (int n = 0; n < 5; n++)
            send_at(graph, 0, level(10 + n, 8), n);
        CHECK_OK(av_buffersrc_close(graph->sources[1], 4, 0));
        CHECK_OK(av_buffersrc_close(graph->sources[0], 5, 0));
        Frames out = {0};
        CHECK_OK(graph_collect(graph, 0, &out));
        /* Where the second input has no frame, the first passes through. */
        check_rows(&out, 1, 1, (*given)[1]);
    }
}

TEST(the_turns_go_on_while_a_later_input_does)
{
    register_lister();
    Graph *graph = opened_graph("lister=inputs=2:later=1", (AVFrame *[]){level(0, 8), level(0, 6)});
    for (int n = 0; n < 2; n++)
        send_at(graph, 0, level(10 + n, 8), n);
    for (int n = 0; n < 3; n++)
        send_at(graph, 1, level(20 + n, 6), 2L * n);
    CHECK_OK(av_buffersrc_close(graph->sources[0], 2, 0));
    CHECK_OK(av_buffersrc_close(graph->sources[1], 6, 0));
    Frames out = {0};
    CHECK_OK(graph_collect(graph, 0, &out));
    check_rows(&out, 0, 2, "10 11, 11 11, 11 11, 11 -");
    check_rows(&out, 1, 2, "20 20, 20 21, 21 22, 22 -");
}

TEST(every_input_comes_without_crop_fields)
{
    register_lister();
    const AVFrame *noise = noise_frame("nv12", 24, 16, 1);
    AVFrame *inputs[] = {to_gpu(noise), to_gpu(noise), to_gpu(noise)};
    const AVFrame *out = filtered_from("crop=8:8:2:2[a];crop=6:4:10:6[b];crop=4:2:0:0[c];[a][b][c]lister=3", inputs);
    CHECK_EQUAL(sample(out, 0, 0, 0), sample(noise, 0, 2, 2));
    CHECK_EQUAL(sample(out, 0, 0, 1), sample(noise, 0, 10, 6));
    CHECK_EQUAL(sample(out, 0, 0, 2), sample(noise, 0, 0, 0));
    CHECK_EQUAL(configured, 1);
}

TEST(output_can_be_dropped_and_moved_in_time)
{
    register_lister();
    AVFrame *inputs[] = {level(10, 8), level(11, 8), level(12, 8), level(13, 8), level(14, 8)};
    const Frames *out = run("lister=earlier=1:keep_every=3:shift=2", inputs, 1, 5);
    check_rows(out, 0, 2, "- 10, 12 13");
    CHECK(out->at[0]->pts == 50 && out->at[1]->pts == 53);
}

TEST(disabled_frames_pass_and_stay_in_the_window)
{
    register_lister();
    AVFrame *inputs[] = {level(10, 8), level(11, 8), level(12, 8), level(13, 8)};
    check_rows(run("lister=earlier=1:later=1:enable='mod(n,2)'", inputs, 1, 4), 0, 3,
               "10 10 10, 10 11 12, 12 12 12, 12 13 -");
    check_rows(run("lister=keep_every=9:enable='lt(n,2)'", inputs, 1, 4), 0, 1, "10, 12, 13");
}

TEST(its_log_context_is_the_instance)
{
    register_lister();
    filtered("lister@mine", level(10, 8));
    CHECK(logged("Logged for lister@mine."));
}

TEST(no_code_from_a_callback_passes_for_success_or_the_end)
{
    static const int codes[][2] = {{700, AVERROR_EXTERNAL},
                                   {AVERROR(EAGAIN), AVERROR_EXTERNAL},
                                   {AVERROR_EOF, AVERROR_EXTERNAL},
                                   {AVERROR_EXIT, AVERROR_EXTERNAL},
                                   {AVERROR(EIO), AVERROR(EIO)}};
    int *const callbacks[] = {&outcomes.init, &outcomes.configure, &outcomes.process};
    AVFrame *in = level(10, 8);
    EACH(code, codes) {
        EACH(outcome, callbacks) {
            trying("%d from callback %d", (*code)[0], (int)(outcome - callbacks));
            register_lister();
            clear_log();
            **outcome = (*code)[0];
            Graph *graph = new_graph();
            Frames out = {0};
            const int status = graph_open(graph, "lister", &in);
            CHECK_EQUAL(status < 0 ? status : run_graph(graph, &in, 0, 1, &out), (*code)[1]);
            CHECK(!out.count && logged((*code)[0] > 0 ? "it returned 700" : av_err2str((*code)[0])));
        }
    }
}

TEST(bad_setups_and_types_are_refused)
{
    register_lister();
    CHECK_REFUSED("lister=inputs=4", level(10, 8), "asks for 4 inputs, where its type allows 1 to 3");
    CHECK_REFUSED("lister=inputs=0", level(10, 8), "asks for 0 inputs");
    CHECK_REFUSED("lister=earlier=129", level(10, 8), "each must be from 0 to 128");
    CHECK_REFUSED("lister=later=-1", level(10, 8), "each must be from 0 to 128");

    CuvfFilterType type = lister_type;
    type.name = "never";
    type.inputs = 65;
    CHECK(cuvf_filter_register(&type) < 0 && logged("cannot have 65 inputs"));
    type.inputs = 1;
    type.flags = 2;
    CHECK(cuvf_filter_register(&type) < 0 && logged("does not know"));
    CHECK(!avfilter_get_by_name("never"));
}
