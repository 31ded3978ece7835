/* Makes a graph from the file's protobuf message. This is the only code that calls protobuf-c. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "graph.h"
#include "stored_tensor.h"

#define MAX_ATTRIBUTES 32

static void *allocate(void *job, size_t size)
{
    return job_try_allocate(job, size);
}

static void leave_to_the_job(void *job, void *memory)
{
    (void)job;
    (void)memory;
}

static bool is_standard(const char *domain)
{
    return !domain[0] || !strcmp(domain, "ai.onnx");
}

static const Onnx__Graph *unpack(Job *job, const uint8_t *bytes, size_t size)
{
    ProtobufCAllocator allocator = {allocate, leave_to_the_job, job};
    const Onnx__Model *model = onnx__model__unpack(&allocator, size, bytes);
    if (job->status < 0)
        job_out_of_memory(job, job->status);
    const Onnx__Opset *opset = NULL;
    for (size_t i = 0; model && i < model->n_opsets; i++) {
        if (is_standard(model->opsets[i]->domain))
            opset = model->opsets[i];
    }
    if (!opset || !model->graph) {
        if (size >= 4 && !memcmp(bytes, "PK\3\4", 4))
            job_refuse(job, "The file is a zip archive, as PyTorch's .pth files are. Export the model to ONNX.");
        job_refuse(job, "The file is not an ONNX model, or is cut short. Export weights of another format to ONNX. "
                        "Check that a download is not a web page or a Git LFS pointer.");
    }
    if (opset->version < ONNX_FIRST_OPSET || opset->version > ONNX_LAST_OPSET)
        job_refuse(job, "The opset %" PRId64 " is not supported. Export the model with one from %d to %d.",
                   opset->version, ONNX_FIRST_OPSET, ONNX_LAST_OPSET);
    if (model->graph->n_nodes > ONNX_MAX_NODES || model->graph->n_initializers > ONNX_MAX_NODES)
        job_refuse(job, "The graph has more nodes or initializers than the limit of %d.", ONNX_MAX_NODES);
    return model->graph;
}

static int compare_values(const void *a, const void *b)
{
    return strcmp(((const GraphValue *)a)->name, ((const GraphValue *)b)->name);
}

static int find_value(const OnnxGraph *graph, const char *name)
{
    const GraphValue *value =
        bsearch(&(GraphValue){name}, graph->values, graph->value_count, sizeof(*value), compare_values);
    return value ? (int)(value - graph->values) : -1;
}

static void add_value(OnnxGraph *graph, const char *name)
{
    if (name[0])
        graph->values[graph->value_count++].name = name;
}

static void sort_values(Job *job, OnnxGraph *graph)
{
    qsort(graph->values, graph->value_count, sizeof(*graph->values), compare_values);
    for (int i = 1; i < graph->value_count; i++) {
        if (!compare_values(&graph->values[i - 1], &graph->values[i]))
            job_refuse(job, "The graph defines '%.120s' twice.", graph->values[i].name);
    }
}

/* Returns the picture's port. Some exporters list the weights as inputs too. */
static const Onnx__Port *name_values(Job *job, OnnxGraph *graph, const Onnx__Graph *stored)
{
    size_t most = stored->n_initializers + 1;
    for (size_t i = 0; i < stored->n_nodes; i++)
        most += stored->nodes[i]->n_outputs;
    graph->values = job_allocate(job, (int64_t)most, sizeof(*graph->values));
    for (size_t i = 0; i < stored->n_initializers; i++)
        add_value(graph, stored->initializers[i]->name);
    sort_values(job, graph);

    const Onnx__Port *picture = NULL;
    size_t inputs = 0;
    for (size_t i = 0; i < stored->n_inputs; i++) {
        if (stored->inputs[i]->name[0] && find_value(graph, stored->inputs[i]->name) < 0) {
            picture = stored->inputs[i];
            inputs++;
        }
    }
    if (inputs != 1 || stored->n_outputs != 1)
        job_refuse(job, "The model must have one input and one output, but has %zu and %zu.%s", inputs,
                   stored->n_outputs, inputs > 1 && !stored->n_initializers ? " Export it with its weights." : "");
    add_value(graph, picture->name);
    for (size_t i = 0; i < stored->n_nodes; i++) {
        for (size_t k = 0; k < stored->nodes[i]->n_outputs; k++)
            add_value(graph, stored->nodes[i]->outputs[k]);
    }
    sort_values(job, graph);
    graph->input = find_value(graph, picture->name);
    if ((graph->output = find_value(graph, stored->outputs[0]->name)) < 0)
        job_refuse(job, "Nothing in the graph makes its output '%.120s'.", stored->outputs[0]->name);
    return picture;
}

static int *find_values(Job *job, const OnnxGraph *graph, char *const *names, size_t count)
{
    int *indices = job_allocate(job, (int64_t)count, sizeof(*indices));
    for (size_t i = 0; i < count; i++) {
        if ((indices[i] = find_value(graph, names[i])) < 0 && names[i][0])
            job_refuse(job, "Nothing in the graph makes its input '%.120s'.", names[i]);
    }
    return indices;
}

static void link_nodes(Job *job, OnnxGraph *graph, const Onnx__Graph *stored)
{
    graph->node_count = (int)stored->n_nodes;
    graph->nodes = job_allocate(job, graph->node_count, sizeof(*graph->nodes));
    for (int i = 0; i < graph->node_count; i++) {
        const Onnx__Node *from = stored->nodes[i];
        GraphNode *node = &graph->nodes[i];
        *node = (GraphNode){
            .name = from->name[0] || !from->n_outputs ? from->name : from->outputs[0],
            .type = from->type,
            .domain = is_standard(from->domain) ? "" : from->domain,
            .place = i,
            .input_count = (int)from->n_inputs,
            .output_count = (int)from->n_outputs,
        };
        graph_blame(job, node);
        if (!from->n_outputs)
            job_refuse(job, "It has no output.");
        node->inputs = find_values(job, graph, from->inputs, from->n_inputs);
        node->outputs = find_values(job, graph, from->outputs, from->n_outputs);
    }
    graph_blame(job, NULL);
}

static void read_numbers(TensorStore *store, OnnxGraph *graph, const Onnx__Graph *stored)
{
    for (size_t i = 0; i < stored->n_initializers; i++) {
        const int value = find_value(graph, stored->initializers[i]->name);
        if (value >= 0 && graph->values[value].is_needed)
            graph->values[value].constant = stored_tensor(store, stored->initializers[i]);
    }
    for (GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        const Onnx__Node *from = stored->nodes[node->place];
        graph_blame(store->job, node);
        if (from->n_attributes > MAX_ATTRIBUTES)
            job_refuse(store->job, "It has more attributes than any operator takes.");
        node->attribute_count = (int)from->n_attributes;
        node->attributes = job_allocate(store->job, node->attribute_count, sizeof(*node->attributes));
        for (int i = 0; i < node->attribute_count; i++) {
            const Onnx__Attribute *attribute = from->attributes[i];
            node->attributes[i] = (NodeAttribute){attribute->name, attribute->text, stored_attribute(store, attribute)};
        }
    }
    graph_blame(store->job, NULL);
}

static bool is_a_picture(int64_t channels)
{
    return channels == 1 || channels == 3;
}

/* For an input whose channels are left open. */
static int channels_of_first_weights(const OnnxGraph *graph)
{
    for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        const Tensor *weights = !strcmp(node->type, "Conv") ? graph->values[node->inputs[1]].constant : NULL;
        if (weights && weights->shape.rank == 4)
            return weights->shape.dims[1] % 3 ? 1 : 3;
    }
    return 3;
}

static void describe_picture(Job *job, OnnxGraph *graph, const Onnx__Port *port)
{
    const Onnx__TensorType *type = port->type ? port->type->tensor : NULL;
    if (!type || !element_is_real(type->type))
        job_refuse(job, "The model's input is not a tensor of fp32 or fp16.");
    if (type->shape && type->shape->n_dims != 4)
        job_refuse(job, "The model's input has %zu axes, where a picture has 4: batch, channels, height and width.",
                   type->shape->n_dims);
    int64_t dims[4] = {0};
    for (int axis = 0; type->shape && axis < 4; axis++)
        dims[axis] = type->shape->dims[axis]->size > 0 ? type->shape->dims[axis]->size : 0;
    graph->channels_last = !is_a_picture(dims[1]) && is_a_picture(dims[3]);
    const int64_t channels = dims[graph->channels_last ? 3 : 1];
    const int64_t height = dims[2 - graph->channels_last], width = dims[3 - graph->channels_last];
    if (channels && !is_a_picture(channels))
        job_refuse(job, "The model's input has %" PRId64 " channels. It must have 1 for luma, or 3 for RGB.", channels);
    if (width > NETWORK_MAX_SIDE || height > NETWORK_MAX_SIDE)
        job_refuse(job, "The model's input is larger than the limit of %d a side.", NETWORK_MAX_SIDE);
    graph->declared = (MapShape){channels ? (int)channels : channels_of_first_weights(graph), (int)width, (int)height};
}

void graph_parse(Job *job, OnnxGraph *graph, const uint8_t *bytes, size_t size, const char *path)
{
    const Onnx__Graph *stored = unpack(job, bytes, size);
    const Onnx__Port *picture = name_values(job, graph, stored);
    link_nodes(job, graph, stored);
    graph_order(job, graph);
    graph_check_operators(job, graph);
    read_numbers(&(TensorStore){job, path}, graph, stored);
    describe_picture(job, graph, picture);
    graph_fold_constants(job, graph);
}
