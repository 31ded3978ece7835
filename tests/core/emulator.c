/* Makes the mistakes that hardware often forgives, and checks that the emulator does not. */
#include <unistd.h>

#include "tests/support/graph.h"
#include "tests/support/probe_rig.h"

#define WORD sizeof(uint32_t)

static int real_stderr;
static FILE *complaints;

static void restore_stderr(void *unused)
{
    (void)unused;
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    fclose(complaints);
}

/* tests/run fails on any complaint that it sees, so these are caught. */
static ProbeRig *watched_rig(void)
{
    if (!is_emulated())
        skip("needs the emulator");
    CHECK((complaints = tmpfile()));
    real_stderr = dup(STDERR_FILENO);
    dup2(fileno(complaints), STDERR_FILENO);
    at_test_end(restore_stderr, NULL);
    return new_probe_rig();
}

static bool complained(const char *part)
{
    char said[1024] = "";
    return pread(fileno(complaints), said, sizeof(said) - 1, 0) > 0 && strstr(said, part);
}

static void check_faults(ProbeRig *rig, enum ProbeAction action, DeviceAddress from, DeviceAddress to, int status,
                         const char *complaint)
{
    CHECK_OK(launch_probe(rig, action, from, to));
    CHECK_EQUAL(driver.cuStreamSynchronize(rig->stream.handle), status);
    CHECK(complained(complaint) && complained("kernel probe"));
}

TEST(a_missing_fence_before_a_kernel_gives_stale_input)
{
    ProbeRig *rig = watched_rig();
    CHECK_OK(DRIVER_CALL(NULL, cuMemsetD8Async, rig->from.address, 1, rig->from.size, gpu_device_stream(rig->device)));
    CHECK_OK(launch_probe(rig, PROBE_INCREMENT, rig->from.address, rig->to.address));
    CHECK_EQUAL(read_words(&rig->to, rig->stream.handle)[5], 6);
}

TEST(a_missing_fence_after_a_kernel_gives_stale_output)
{
    ProbeRig *rig = watched_rig();
    CHECK_OK(launch_probe(rig, PROBE_INCREMENT, rig->from.address, rig->to.address));
    CHECK_EQUAL(read_words(&rig->to, gpu_device_stream(rig->device))[5], 0);
    CHECK_EQUAL(read_words(&rig->to, rig->stream.handle)[5], 6);
}

TEST(an_applications_first_calls)
{
    ProbeRig *rig = watched_rig();
    int (*copy_in)(CUdeviceptr, const void *, size_t) = driver_function("cuMemcpyHtoD_v2");
    int (*copy_out)(void *, CUdeviceptr, size_t) = driver_function("cuMemcpyDtoH_v2");
    int (*between)(CUdeviceptr, CUdeviceptr, size_t) = driver_function("cuMemcpyDtoD_v2");
    int (*anywhere)(CUdeviceptr, CUdeviceptr, size_t) = driver_function("cuMemcpy");
    int (*fill)(CUdeviceptr, unsigned char, size_t) = driver_function("cuMemsetD8_v2");
    uint32_t words[] = {40, 50};
    CHECK_EQUAL(copy_in(rig->from.address, words, WORD), DRIVER_OK);
    CHECK_EQUAL(between(rig->from.address + WORD, rig->from.address + 7 * WORD, WORD), DRIVER_OK);
    CHECK_EQUAL(driver.cuCtxSynchronize(), DRIVER_OK);
    CHECK_OK(launch_probe(rig, PROBE_INCREMENT, rig->from.address, rig->to.address));

    /* The legacy stream does not wait for a non-blocking one, but the context does. */
    CHECK_EQUAL(copy_out(words, rig->to.address, sizeof(words)), DRIVER_OK);
    CHECK(words[0] == 0 && words[1] == 0);
    CHECK_EQUAL(driver.cuCtxSynchronize(), DRIVER_OK);
    CHECK_EQUAL(copy_out(words, rig->to.address, sizeof(words)), DRIVER_OK);
    CHECK(words[0] == 41 && words[1] == 8);

    CHECK_EQUAL(fill(rig->to.address, 2, WORD), DRIVER_OK);
    CHECK_EQUAL(anywhere((CUdeviceptr)words, rig->to.address, sizeof(words)), DRIVER_OK);
    CHECK(words[0] == 0x02020202 && words[1] == 8);
    CHECK_EQUAL(copy_in((CUdeviceptr)words, words, WORD), DRIVER_INVALID_VALUE);
    CHECK(complained("outside any allocation"));
}

TEST(a_missing_barrier_gives_poison)
{
    ProbeRig *rig = watched_rig();
    CHECK_OK(launch_probe(rig, PROBE_REVERSE_UNSAFELY, rig->from.address, rig->to.address));
    const uint32_t *words = read_words(&rig->to, rig->stream.handle);
    CHECK(FFMAX(words[0], words[PROBE_THREADS - 1]) >= PROBE_THREADS);
}

TEST(new_memory_is_poisoned)
{
    ProbeRig *rig = watched_rig();
    gpu_buffer_free(&rig->stream, &rig->to);
    CHECK_OK(gpu_buffer_reserve(&rig->stream, &rig->to, rig->from.size));
    CHECK(read_words(&rig->to, rig->stream.handle)[0] != 0);
}

TEST(a_write_out_of_bounds_faults)
{
    ProbeRig *rig = watched_rig();
    check_faults(rig, PROBE_INCREMENT, rig->from.address, rig->to.address + WORD, DRIVER_ILLEGAL_ADDRESS,
                 "write out of bounds");
}

TEST(a_read_out_of_bounds_faults)
{
    ProbeRig *rig = watched_rig();
    check_faults(rig, PROBE_INCREMENT, rig->from.address - WORD, rig->to.address, DRIVER_ILLEGAL_ADDRESS,
                 "read out of bounds");
}

TEST(a_misaligned_vector_faults)
{
    ProbeRig *rig = watched_rig();
    CHECK_OK(gpu_buffer_reserve(&rig->stream, &rig->to, 4096));
    check_faults(rig, PROBE_VECTOR_COPY, rig->to.address + WORD, rig->to.address + 2048, DRIVER_MISALIGNED_ADDRESS,
                 "misaligned");
}

TEST(a_pointer_from_another_context_faults)
{
    const ProbeRig *other = watched_rig();
    ProbeRig *rig = new_probe_rig();
    check_faults(rig, PROBE_INCREMENT, other->from.address, rig->to.address, DRIVER_ILLEGAL_ADDRESS, "another context");
}

TEST(a_call_with_no_context_is_refused)
{
    const ProbeRig *rig = watched_rig();
    CUdeviceptr address;
    CHECK_OK(gpu_device_leave(0, NULL));
    const int status = driver.cuMemAlloc(&address, WORD);
    CHECK_OK(gpu_device_enter(rig->device, NULL));
    CHECK_EQUAL(status, DRIVER_INVALID_CONTEXT);
    CHECK(complained("no context is current"));
}

TEST(a_leak_is_reported)
{
    watched_rig();
    const size_t mark = resource_mark();
    CUdeviceptr forgotten;
    new_probe_rig();
    CHECK_OK(DRIVER_CALL(NULL, cuMemAlloc, &forgotten, WORD));
    CHECK(!complained("leak"));
    release_since(mark);
    CHECK(complained("leak: a device allocation"));
}

TEST(a_chosen_call_fails_once)
{
    const ProbeRig *rig = watched_rig();
    emulator_configure("fail=cuStreamSynchronize:after=1");
    CHECK_EQUAL(driver.cuStreamSynchronize(rig->stream.handle), DRIVER_OK);
    CHECK_EQUAL(driver.cuStreamSynchronize(rig->stream.handle), DRIVER_UNKNOWN);
    CHECK_EQUAL(driver.cuStreamSynchronize(rig->stream.handle), DRIVER_OK);
    emulator_configure("fail=");
}

/* Of setting up a chain, running a frame through it and freeing it. */
static long steps_for_chain(int filters)
{
    const char *chain = "hwupload_cuvf";
    for (int i = 0; i < filters; i++)
        chain = text("%s,cas_cuvf", chain);
    const size_t mark = resource_mark();
    const long before = emulator_count("steps");
    filtered(chain, flat_frame("nv12", 2, 2, 100, 128, 128));
    release_since(mark);
    return emulator_count("steps") - before;
}

/* Four times the filters take 4 times the steps, and a little for deeper trees. Searching lists would take 16. */
TEST(its_work_grows_with_the_graph_and_not_with_its_square)
{
    const long few = steps_for_chain(40);
    CHECK(few > 40);
    CHECK_AT_MOST(steps_for_chain(160), 6 * few);
}
