/* Turns a video into batches for a detector: letterboxed RGB from 0 to 1, as NCHW floats. A file stands in for the
 * model, and can be read with numpy.fromfile(path, "float32").reshape(-1, 3, side, side).
 *
 *     tensors in.mkv out.f32 640
 */
#include <ffnvcodec/dynlink_loader.h>

#include <cuvf.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>

#include "source.h"

#define BATCH 5
#define GREY (114 / 255.0F)

typedef struct Model {
    CudaFunctions *cuda;
    CUstream stream;
    CUdeviceptr input;
    size_t item_bytes;
    void *copy;
    FILE *file;
} Model;

/* Inference would be queued on the stream here, with no wait and no copy. */
static int run_model(const Model *model, const CuvfTensorItem *items, int count)
{
    if (model->cuda->cuMemcpyDtoHAsync(model->copy, model->input, count * model->item_bytes, model->stream) ||
        model->cuda->cuStreamSynchronize(model->stream))
        return AVERROR_EXTERNAL;
    const CuvfRect *placed = &items->placed;
    printf("a batch of %d, with the picture %dx%d at %d,%d\n", count, placed->width, placed->height, placed->x,
           placed->y);
    return fwrite(model->copy, model->item_bytes, count, model->file) == (size_t)count && !fflush(model->file)
               ? 0
               : AVERROR(errno);
}

static int run_batches(Source *source, CuvfTensorWriter *writer, const Model *model)
{
    AVFrame *frames[BATCH] = {0};
    CuvfTensorItem items[BATCH] = {0};
    int status = 0;
    for (int i = 0; i < BATCH; i++) {
        if (!(items[i].frame = frames[i] = av_frame_alloc()))
            status = AVERROR(ENOMEM);
    }
    for (int count = BATCH; status >= 0 && count == BATCH;) {
        count = 0;
        while (count < BATCH && (status = source_read(source, frames[count])) >= 0)
            count++;
        if (status >= 0 || status == AVERROR_EOF)
            status =
                cuvf_tensor_write(writer, items, count, (void *)model->input, BATCH * model->item_bytes, model->stream);
        if (status >= 0 && count)
            status = run_model(model, items, count);
    }
    for (int i = 0; i < BATCH; i++)
        av_frame_free(&frames[i]);
    return status;
}

/* The model's memory and stream belong to the same context as the frames. */
static int run_in_context(Source *source, CuvfTensorWriter *writer, Model *model)
{
    const AVCUDADeviceContext *device = ((AVHWDeviceContext *)source->device->data)->hwctx;
    if (cuda_load_functions(&model->cuda, NULL) < 0 || model->cuda->cuCtxPushCurrent(device->cuda_ctx))
        return AVERROR_EXTERNAL;
    int status = AVERROR(ENOMEM);
    if (!model->cuda->cuStreamCreate(&model->stream, CU_STREAM_NON_BLOCKING)) {
        if (!model->cuda->cuMemAlloc(&model->input, BATCH * model->item_bytes)) {
            status = run_batches(source, writer, model);
            model->cuda->cuMemFree(model->input);
        }
        model->cuda->cuStreamDestroy(model->stream);
    }
    model->cuda->cuCtxPopCurrent(&(CUcontext){0});
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: tensors INPUT OUTPUT [SIDE]\n");
        return 2;
    }
    const int side = argc == 4 ? (int)av_clip64(strtoll(argv[3], NULL, 10), 0, INT_MAX) : 640;
    const CuvfTensorFormat format = {.struct_size = sizeof(format),
                                     .width = side,
                                     .height = side,
                                     .layout = CUVF_TENSOR_NCHW,
                                     .type = CUVF_TENSOR_F32,
                                     .fit = CUVF_TENSOR_LETTERBOX,
                                     .fill = {GREY, GREY, GREY}};
    Model model = {.item_bytes = sizeof(float) * 3 * side * side};
    Source source = {0};
    CuvfTensorWriter *writer;
    int status = cuvf_tensor_writer_create(&writer, &format);
    /* Decoded frames are copied, so that a batch of them does not use up the decoder's surfaces. */
    if (status >= 0 && (status = source_open(&source, argv[1], "hwupload_cuvf")) >= 0) {
        if ((model.copy = av_malloc_array(BATCH, model.item_bytes)) && (model.file = fopen(argv[2], "wb")))
            status = run_in_context(&source, writer, &model);
        else
            status = AVERROR(model.copy ? errno : ENOMEM);
    }
    if (model.file)
        fclose(model.file);
    av_free(model.copy);
    cuvf_tensor_writer_free(&writer);
    source_close(&source);
    cuda_free_functions(&model.cuda);
    return exit_status(status);
}
