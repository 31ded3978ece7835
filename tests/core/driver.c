/* The driver layer and the device primitives, which a GPU and the emulator must agree on. */
#include "tests/support/graph.h"
#include "tests/support/probe_rig.h"

TEST(fences_order_a_stream_with_the_device)
{
    ProbeRig *rig = new_probe_rig();
    CUstream device_stream = gpu_device_stream(rig->device);
    CHECK_OK(DRIVER_CALL(NULL, cuMemsetD8Async, rig->from.address, 1, rig->from.size, device_stream));
    CHECK_OK(gpu_begin(&rig->stream));
    CHECK_OK(gpu_end(&rig->stream, launch_probe(rig, PROBE_INCREMENT, rig->from.address, rig->to.address)));
    CHECK_EQUAL(read_words(&rig->to, device_stream)[5], 0x01010102);
}

TEST(shared_memory_and_barriers)
{
    ProbeRig *rig = new_probe_rig();
    CHECK_OK(launch_probe(rig, PROBE_REVERSE, rig->from.address, rig->to.address));
    const uint32_t *words = read_words(&rig->to, rig->stream.handle);
    for (int i = 0; i < PROBE_THREADS; i++)
        CHECK_EQUAL(words[i], PROBE_THREADS - 1 - i);
}

TEST(shuffles_and_atomics)
{
    ProbeRig *rig = new_probe_rig();
    CHECK_OK(launch_probe(rig, PROBE_SUM, rig->from.address, rig->to.address));
    CHECK_EQUAL(read_words(&rig->to, rig->stream.handle)[0], PROBE_THREADS * (PROBE_THREADS - 1) >> 1);
}

TEST(an_oversized_block_is_explained)
{
    ProbeRig *rig = new_probe_rig();
    const ProbeParams params = {0};
    CHECK(gpu_launch(&rig->stream, &GPU_KERNEL(probe), (GpuGrid){1, 1, 1024, 1}, &params) < 0);
    CHECK(logged("cannot run 1024 threads") && logged("registers") && logged("at most 64"));
}

TEST(errors_are_named_with_a_remedy)
{
    ProbeRig *rig = new_probe_rig();
    GpuBuffer huge = {0};
    CHECK_EQUAL(gpu_buffer_reserve(&rig->stream, &huge, (size_t)1 << 45), AVERROR(ENOMEM));
    CHECK(logged("CUDA_ERROR_OUT_OF_MEMORY") && logged("Free some GPU memory"));
    CHECK_EQUAL(logged_lines(AV_LOG_ERROR), 1);
}

TEST(priority_reaches_the_stream)
{
    ProbeRig *rig = new_probe_rig();
    GpuStream urgent;
    int priority = 0;
    CHECK_OK(gpu_stream_open(&urgent, rig->device, -1, NULL));
    driver.cuStreamGetPriority(urgent.handle, &priority);
    gpu_stream_close(&urgent);
    CHECK_EQUAL(priority, -1);
}

/* Each module costs JIT time where there is no cubin. */
TEST(a_job_loads_only_its_own_kernels_and_filters_share_them)
{
    AVFrame *in = to_gpu(tag_hdr(scene_frame("p010", 64, 96, 1), AVCOL_TRC_SMPTE2084));
    const long before = emulator_count("cuModuleGetFunction");
    filtered("scale_cuvf=48:72,scale_cuvf=32:48,tonemap_cuvf", in);
    CHECK_EQUAL(emulator_count("cuModuleGetFunction") - before, 2);
}

TEST(the_pass_has_few_variants)
{
    CHECK_AT_MOST(PASS_KERNEL_VARIANTS, 37);
}
