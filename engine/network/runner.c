#include "runner.h"

#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>

#include "hwctx/device.h"
#include "hwctx/memory.h"
#include "launches.h"
#include "tiles.h"

#define MOST_TABLE_MIB 256

struct NetworkRunner {
    LaunchContext context;
    Stage stages[NETWORK_MAX_LAYERS];
    int stage_count;
    LayerTables layer_tables[NETWORK_MAX_LAYERS];
    MapView views[NETWORK_MAX_LAYERS + 1];
    Tiling tiling;
    GpuBuffer tables, scratch;
};

static int upload_tables(NetworkRunner *runner, GpuStream *stream)
{
    const Network *network = runner->context.network;
    const size_t bytes = network_tables(network, runner->stages, runner->stage_count, runner->layer_tables, NULL);
    if (bytes > (size_t)MOST_TABLE_MIB << 20) {
        av_log(stream->log, AV_LOG_ERROR, "The model's weights take over %d MiB on the GPU. Use a smaller model.\n",
               MOST_TABLE_MIB);
        return AVERROR(EINVAL);
    }
    if (!bytes)
        return 0;
    uint8_t *memory = av_mallocz(bytes);
    if (!memory)
        return AVERROR(ENOMEM);
    network_tables(network, runner->stages, runner->stage_count, runner->layer_tables, memory);
    const int status = gpu_buffer_write(stream, &runner->tables, memory, bytes);
    av_free(memory);
    runner->context.table_memory = runner->tables.address;
    return status;
}

static int prepare(NetworkRunner *runner, GpuStream *stream, const Network *network, const RunnerSettings *settings)
{
    runner->context = (LaunchContext){network, runner->views, runner->layer_tables};
    const int capability = gpu_device_capability(stream->log);
    int status = capability;
    if (status < 0 || (status = gpu_device_multiprocessors(&runner->context.multiprocessors, stream->log)) < 0)
        return status;
    const bool tensor_cores = settings->tensor_cores && capability >= FIRST_WITH_TENSOR_CORES;
    runner->stage_count = network_stages(network, tensor_cores, runner->stages);

    Tiling *tiling = &runner->tiling;
    if (!tiling_choose(tiling, network, runner->stages, runner->stage_count, settings->scratch, settings->margin)) {
        av_log(stream->log, AV_LOG_ERROR, "The model needs more scratch memory at this size: at least scratch=%zuKi.\n",
               (tiling->bytes + 1023) / 1024);
        return AVERROR(EINVAL);
    }
    av_log(stream->log, AV_LOG_VERBOSE, "Layers: %d, launches: %d, %s tensor cores, in %dx%d tiles and %.1f MiB.\n",
           network->layer_count, runner->stage_count, tensor_cores ? "on" : "without", tiling->columns, tiling->rows,
           tiling->bytes * 0x1p-20);
    status = upload_tables(runner, stream);
    return status < 0 ? status : gpu_buffer_reserve(stream, &runner->scratch, tiling->bytes);
}

int network_runner_create(NetworkRunner **runner, GpuStream *stream, const Network *network,
                          const RunnerSettings *settings)
{
    if (!(*runner = av_mallocz(sizeof(**runner))))
        return AVERROR(ENOMEM);
    const int status = prepare(*runner, stream, network, settings);
    if (status < 0)
        network_runner_free(runner, stream);
    return status;
}

static int run_tile(NetworkRunner *runner, GpuStream *stream, const NetworkEnds *ends, int column, int row)
{
    const Network *network = runner->context.network;
    MapView *views = runner->views;
    const MapArea tile = tiling_views(&runner->tiling, network, column, row, runner->scratch.address, views);
    int status = views[0].area.right ? ends->read(ends->opaque, &views[0]) : 0;
    for (int i = 0; status >= 0 && i < runner->stage_count; i++)
        status = stage_launch(&runner->stages[i], &runner->context, stream);
    return status < 0 ? status : ends->write(ends->opaque, &views[network->layer_count], tile);
}

int network_run(NetworkRunner *runner, GpuStream *stream, const NetworkEnds *ends)
{
    const int columns = runner->tiling.columns;
    int status = 0;
    for (int i = 0; status >= 0 && i < columns * runner->tiling.rows; i++)
        status = run_tile(runner, stream, ends, i % columns, i / columns);
    return status;
}

void network_runner_free(NetworkRunner **runner, GpuStream *stream)
{
    if (!*runner)
        return;
    gpu_buffer_free(stream, &(*runner)->tables);
    gpu_buffer_free(stream, &(*runner)->scratch);
    av_freep(runner);
}
