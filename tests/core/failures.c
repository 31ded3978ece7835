/* Fails each driver call and each allocation of a job in turn. Every run must end in an error that says something, or
 * in the right pictures, and leave nothing behind. */
#include <stdlib.h>

#include "tests/support/driver_faults.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

#define FRAMES 3

typedef struct Job {
    const char *graph;
    AVFrame *inputs[GRAPH_MAX_INPUTS];
    uint32_t checksums[GRAPH_MAX_FRAMES];
    int count;
} Job;

/* Software in and out makes the job whole: upload with repacking, the filter, and an asynchronous download. */
static Job *whole_job(const Example *example)
{
    Job *job = scratch(sizeof(*job));
    job->graph = text("%s,hwdownload_cuvf=async_depth=2:format=yuv444p", example_graph(example));
    const int side = 10;
    for (int i = 0; i < example_inputs(example); i++)
        job->inputs[i] = scene_frame("yuv420p10", side, side, i);
    return job;
}

static void run_job(Job *job, bool (*has_failed)(void))
{
    const size_t mark = resource_mark();
    clear_log();
    Graph *graph = new_graph();
    Frames out = {0};
    int status = graph_open(graph, job->graph, job->inputs);
    if (status >= 0)
        status = run_graph(graph, job->inputs, 0, FRAMES, &out);
    graph_close(graph);
    fail_allocation(-1);

    if (status < 0) {
        CHECK(has_failed && has_failed());
        CHECK(status == AVERROR(ENOMEM) || logged_lines(AV_LOG_ERROR));
    } else {
        CHECK(!has_failed || out.count == job->count);
        job->count = out.count;
        for (int i = 0; i < out.count; i++) {
            CHECK(!has_failed || frame_checksum(out.at[i]) == job->checksums[i]);
            job->checksums[i] = frame_checksum(out.at[i]);
        }
    }
    release_since(mark);
}

static void stop_failing(void *unused)
{
    (void)unused;
    fail_allocation(-1);
    fail_driver_call(-1);
}

/* Thousands of jobs start and end, and on a shared GPU each would wait for its turn. */
static void start_failing(void)
{
    if (!is_emulated() && !getenv("CUVF_TEST_GPU_IS_IDLE"))
        skip("needs CUVF_TEST_GPU_IS_IDLE=1");
    fail_driver_call(-1);
    at_test_end(stop_failing, NULL);
}

static void fail_every_driver_call(Job *job)
{
    fail_driver_call(-1);
    run_job(job, NULL);
    const long objects = driver_objects();
    int call = 0;
    do {
        trying("%s, call %d", job->graph, call);
        fail_driver_call(call++);
        run_job(job, driver_call_failed);
        CHECK_EQUAL(driver_objects(), objects);
    } while (driver_call_failed());
    CHECK(call > (is_emulated() ? 50 : 20));
}

TEST(each_driver_call)
{
    start_failing();
    EACH_EXAMPLE(example)
        fail_every_driver_call(whole_job(example));
}

TEST(each_driver_call_across_contexts)
{
    start_failing();
    emulator_configure("devices=2");
    Job job = {.graph = "hwupload_cuvf=device=1,hwdownload_cuvf", .inputs = {to_gpu(scene_frame("nv12", 10, 10, 1))}};
    fail_every_driver_call(&job);
}

TEST(each_allocation)
{
    start_failing();
    EACH_EXAMPLE(example) {
        Job *job = whole_job(example);
        run_job(job, NULL);
        const long objects = driver_objects();
        int allocation = 0;
        do {
            trying("%s, allocation %d", job->graph, allocation);
            fail_allocation(allocation++);
            run_job(job, allocation_failed);
            CHECK_EQUAL(driver_objects(), objects);
        } while (allocation_failed());
        CHECK(allocation > 20);
    }
}
