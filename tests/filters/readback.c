/* Bytes that come back through pinned memory. */
#include "hwctx/readback.h"

#include "tests/support/gpu.h"

TEST(copies_arrive_in_their_own_readbacks)
{
    static const char *const messages[] = {"short", "long enough to make it grow"};
    GpuStream stream;
    GpuBuffer buffer = {0};
    Readback readbacks[2] = {0};
    CHECK_OK(gpu_stream_open(&stream, test_device(), 0, NULL));
    for (int round = 0; round < 2; round++) {
        CHECK_OK(gpu_begin(&stream));
        for (int i = 0; i < 2; i++) {
            const char *message = messages[i ^ round];
            CHECK_OK(gpu_buffer_write(&stream, &buffer, message, strlen(message) + 1));
            CHECK_OK(gpu_readback_copy(&stream, &readbacks[i], buffer.address, strlen(message) + 1));
        }
        CHECK_OK(gpu_end(&stream, 0));
        for (int i = 0; i < 2; i++) {
            CHECK_OK(gpu_readback_wait(&stream, &readbacks[i]));
            CHECK(!strcmp(readbacks[i].bytes, messages[i ^ round]));
        }
    }
    EACH(readback, readbacks)
        gpu_readback_free(&stream, readback);
    gpu_buffer_free(&stream, &buffer);
    gpu_stream_close(&stream);
}

/* Each round leaves its words behind for the next to mistake for its own. The first word is stored, and seen, before
 * the others are queued. UINT64_MAX is also what a missing word looks like. */
TEST(a_mapped_readback_waits_for_every_word)
{
    static const uint64_t rounds[][3] = {{1, 2, 3}, {4, 5, 6}, {7, UINT64_MAX, 0}, {UINT64_MAX, 8, 9}};
    GpuStream stream;
    GpuBuffer buffer = {0};
    Readback readback = {0};
    CHECK_OK(gpu_stream_open(&stream, test_device(), 0, NULL));
    for (size_t round = 0; round < FF_ARRAY_ELEMS(rounds); round++) {
        const uint64_t *expected = rounds[round];
        DeviceAddress mapped;
        CHECK_OK(gpu_begin(&stream));
        CHECK_OK(gpu_buffer_write(&stream, &buffer, expected, sizeof(*rounds)));
        CHECK_OK(gpu_readback_map(&stream, &readback, sizeof(*rounds), &mapped));
        uint64_t *words = readback.bytes;
        for (size_t i = 0; i < FF_ARRAY_ELEMS(*rounds); i++) {
            CHECK_OK(DRIVER_CALL(NULL, cuMemcpyDtoHAsync, &words[i], buffer.address + i * sizeof(*words),
                                 sizeof(*words), stream.handle));
            if (!i)
                gpu_stream_drain(&stream);
        }
        CHECK_OK(gpu_readback_end(&stream, 0, &readback));
        CHECK_OK(gpu_readback_wait(&stream, &readback));
        CHECK(!memcmp(words, expected, sizeof(*rounds)));
    }
    gpu_readback_free(&stream, &readback);
    gpu_buffer_free(&stream, &buffer);
    gpu_stream_close(&stream);
}
