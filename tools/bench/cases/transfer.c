#include "hwctx/pinnable.h"
#include "tools/bench/bench.h"

#define MUST_OF_BARE_COPY 0.85

/* As the ffmpeg tool's software decoders have it. */
static int move_to_decoders_memory(AVFrame *frame)
{
    PinnablePool pool = {0};
    AVFrame *original = av_frame_clone(frame);
    int status = original ? pinnable_pool_exchange(&pool, frame) : AVERROR(ENOMEM);
    if (status >= 0)
        status = av_frame_copy(frame, original);
    av_frame_free(&original);
    pinnable_pool_free(&pool);
    return status;
}

/* `null` shows what the graph's source and sink add to the host's time. */
BENCH_CASES({"null", "nv12", "null"},
            {"download", "nv12", "hwdownload_cuvf", "hwdownload,format=nv12", .must_peer = 3.5,
             .floor = FLOOR_DOWNLOAD},
            {"download-async", "nv12", "hwdownload_cuvf=async_depth=2", "hwdownload,format=nv12",
             .must_floor = 1 / MUST_OF_BARE_COPY, .floor = FLOOR_DOWNLOAD},
            {"upload", "nv12", "hwupload_cuvf", "hwupload", .must_floor = 1 / MUST_OF_BARE_COPY, .must_peer = 2.5,
             .floor = FLOOR_UPLOAD},
            {"upload-decoded", "nv12", "hwupload_cuvf", .must_floor = 1 / MUST_OF_BARE_COPY, .floor = FLOOR_UPLOAD,
             .decorate = move_to_decoders_memory},
            {"up-scale-down", "nv12", "hwupload_cuvf,scale_cuvf=iw/2:ih/2,hwdownload_cuvf=async_depth=3",
             "hwupload,scale_cuda=iw/2:ih/2,hwdownload,format=nv12", .floor = FLOOR_UPLOAD})
