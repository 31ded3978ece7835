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
