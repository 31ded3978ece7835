#include "enhancer.h"

#include "fitting.h"
#include "plain_scaling.h"
#include "reader.h"
#include "writer.h"

#define SCALER_SHARE 10 /* its scratch is at most the network's divided by this */

typedef struct FrameEnds {
    GpuStream *stream;
    ReadParams reader;
    MapWriter writer;
} FrameEnds;

static void drop_network(Enhancer *enhancer, GpuStream *stream)
{
    network_runner_free(&enhancer->runner, stream);
    network_free(&enhancer->network);
    enhancer->width = enhancer->height = 0;
}

int enhancer_fit(Enhancer *enhancer, GpuStream *stream, int width, int height)
{
    Network *network = &enhancer->network;
    if (width != enhancer->width || height != enhancer->height) {
        drop_network(enhancer, stream);
        const int status = fit_network(enhancer->model, width, height, network, stream->log);
        if (status < 0)
            return status;
        enhancer->width = width;
        enhancer->height = height;
    }
    return network_map(network, network->layer_count)->width * network->shuffle / network->picture.width;
}

static size_t scaler_scratch(const Enhancer *enhancer)
{
    return enhancer->scratch / SCALER_SHARE;
}

static int start_runner(Enhancer *enhancer, GpuStream *stream)
{
    const Network *network = &enhancer->network;
    const RunnerSettings settings = {.scratch = enhancer->scratch,
                                     .margin = map_writer_margin(network->picture.channels, network->shuffle),
                                     .tensor_cores = enhancer->tensor_cores};
    return enhancer->runner ? 0 : network_runner_create(&enhancer->runner, stream, network, &settings);
}

/* RGB, or the matrix whose luma the network works on. */
static enum AVColorSpace channels_of(const Network *network, const Image *in, const Image *out)
{
    if (network->picture.channels == 3)
        return AVCOL_SPC_RGB;
    if (out->matrix != AVCOL_SPC_RGB)
        return out->matrix;
    return in->matrix != AVCOL_SPC_RGB ? in->matrix : AVCOL_SPC_BT709;
}

static int read_tile(void *opaque, const MapView *picture)
{
    FrameEnds *ends = opaque;
    return map_reader_run(&ends->reader, ends->stream, picture);
}

static int write_tile(void *opaque, const MapView *result, MapArea tile)
{
    FrameEnds *ends = opaque;
    return map_writer_run(&ends->writer, ends->stream, result, tile);
}

int enhancer_run(Enhancer *enhancer, PassRunner *scaler, GpuStream *stream, const EnhancerJob *job)
{
    Pass *plain = job->plain;
    if (job->strength == 0)
        return scale_plainly(scaler, stream, plain, &job->in, &job->out, scaler_scratch(enhancer));

    const Image from = image_of(&job->in, &plain->in, plain->left, plain->top);
    const Image to = image_of(&job->out, &plain->out, 0, 0);
    const WriterSettings settings = {.channels = channels_of(&enhancer->network, &from, &to),
                                     .shuffle = enhancer->network.shuffle,
                                     .strength = job->strength,
                                     .dither = plain->dither && pass_work(plain).dithers};
    FrameEnds ends = {.stream = stream};
    int status = map_reader_describe(&ends.reader, &from, settings.channels, stream->log);
    if (status < 0 || (status = map_writer_describe(&ends.writer, &to, &settings, stream->log)) < 0 ||
        (status = start_runner(enhancer, stream)) < 0)
        return status;

    plain->unwanted = map_writer_replaces(&to, &settings);
    if (plain->unwanted != COLOUR_BITS || to.layout.has_alpha)
        status = scale_plainly(scaler, stream, plain, &job->in, &job->out, scaler_scratch(enhancer));
    return status < 0 ? status : network_run(enhancer->runner, stream, &(NetworkEnds){&ends, read_tile, write_tile});
}

void enhancer_free(Enhancer *enhancer, GpuStream *stream)
{
    drop_network(enhancer, stream);
    onnx_model_free(&enhancer->model);
}
