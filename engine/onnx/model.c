#include "model.h"

#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>

#include "files.h"
#include "graph.h"
#include "plugin/linkage.h"

struct OnnxModel {
    Job job; /* owns the graph */
    OnnxGraph graph;
};

typedef struct Reading {
    const char *path;
    OnnxGraph *graph;
    uint8_t *bytes;
} Reading;

static void read_graph(Job *job, void *opaque)
{
    Reading *reading = opaque;
    if (module_problem(MODULE_ONNX))
        job_refuse(job, "%s", module_problem(MODULE_ONNX));
    size_t size;
    onnx_read_file(job, reading->path, &reading->bytes, &size);
    graph_parse(job, reading->graph, reading->bytes, size, reading->path);
}

int onnx_model_read(OnnxModel **model, const char *path, void *log)
{
    if (!(*model = av_mallocz(sizeof(**model))))
        return AVERROR(ENOMEM);
    (*model)->job = JOB_WITH_FULL_BUDGET;
    Reading reading = {path, &(*model)->graph};
    OnnxProblem problem;
    const int status = job_run(&(*model)->job, read_graph, &reading, &problem);
    av_free(reading.bytes);
    if (status < 0) {
        av_log(log, AV_LOG_ERROR, "Cannot use the model '%s'. %s\n", path, problem.text);
        onnx_model_free(model);
    }
    return status;
}

typedef struct Planning {
    const OnnxGraph *graph;
    int width, height;
    Network *network;
} Planning;

static void plan_graph(Job *job, void *opaque)
{
    const Planning *planning = opaque;
    graph_plan(job, planning->graph, planning->width, planning->height, planning->network);
}

int onnx_model_network(const OnnxModel *model, int width, int height, Network *network, OnnxProblem *problem)
{
    *network = (Network){0};
    Job job = JOB_WITH_FULL_BUDGET;
    const int status = job_run(&job, plan_graph, &(Planning){&model->graph, width, height, network}, problem);
    job_free(&job);
    if (status < 0)
        network_free(network);
    return status;
}

void onnx_model_free(OnnxModel **model)
{
    if (*model)
        job_free(&(*model)->job);
    av_freep(model);
}
