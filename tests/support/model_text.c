#include "model_text.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/onnx/schema.pb-c.h"

#define MAX_LINES 4096
#define MAX_WORDS 16
#define MAX_NUMBERS 16

enum { FLOAT = 1, INT64 = 7 };
enum { ATTRIBUTE_REAL = 1, ATTRIBUTE_WHOLE = 2, ATTRIBUTE_TEXT = 3, ATTRIBUTE_REALS = 6, ATTRIBUTE_WHOLES = 7 };

static struct {
    _Alignas(16) uint8_t bytes[8 << 20];
    size_t used;
} memory;

static WeightFunction *own_weight;
static const void *own_context;

/* Callers leave room for the small things, so only weights and the ends ask has_room(). */
static bool has_room(size_t size)
{
    return memory.used + size + (64 << 10) < sizeof(memory.bytes);
}

static void *take(size_t size)
{
    void *start = memory.bytes + memory.used;
    memory.used += (size + 15) / 16 * 16;
    return start;
}

#define NEW(type, ...) memcpy(take(sizeof(type)), &(type)__VA_ARGS__, sizeof(type))
#define POINTERS(count) take((count) * sizeof(void *))

static char *numbered(const char *prefix, size_t number)
{
    char *name = take(32);
    snprintf(name, 32, "%s%zu", prefix, number);
    return name;
}

float model_text_weight(int64_t index)
{
    return 0.25f + (float)(index * 37 % 101) / 100;
}

typedef struct Numbers {
    int64_t *wholes;
    float *reals;
    size_t count;
    bool is_list, is_real;
} Numbers;

static bool is_numbers(const char *word)
{
    return word[0] && strchr("[<-0123456789", word[0]);
}

static Numbers numbers_of(char *word)
{
    Numbers numbers = {take(MAX_NUMBERS * sizeof(int64_t)), take(MAX_NUMBERS * sizeof(float)), 0,
                       word[0] == '[' || word[0] == '<', strchr(word, '.')};
    for (char *next = word + numbers.is_list; numbers.count < MAX_NUMBERS; next++) {
        numbers.wholes[numbers.count] = strtoll(next, NULL, 10);
        const char *start = next;
        numbers.reals[numbers.count] = strtof(start, &next);
        numbers.count += next != start;
        if (*next != ',')
            break;
    }
    return numbers;
}

static void fill_weights(Onnx__Tensor *tensor)
{
    double count = 1;
    for (size_t i = 0; i < tensor->n_dims; i++)
        count *= (double)tensor->dims[i];
    if (!(count >= 0 && count <= 1 << 17) || !has_room((size_t)count * sizeof(float)))
        return;
    float *weights = take((size_t)count * sizeof(float));
    for (int64_t i = 0; i < (int64_t)count; i++)
        weights[i] = own_weight ? own_weight(own_context, tensor->n_dims, i) : model_text_weight(i);
    tensor->has_raw = true;
    tensor->raw = (ProtobufCBinaryData){(size_t)count * sizeof(float), (uint8_t *)weights};
}

static void point_to_file(Onnx__Tensor *tensor, char *place)
{
    static char *const keys[] = {"location", "offset"};
    tensor->has_is_external = tensor->is_external = true;
    tensor->external = POINTERS(2);
    for (char *value; tensor->n_external < 2 && (value = strsep(&place, ":")); tensor->n_external++) {
        Onnx__Entry *entry = tensor->external[tensor->n_external] = NEW(Onnx__Entry, ONNX__ENTRY__INIT);
        entry->key = keys[tensor->n_external];
        entry->value = value;
    }
}

static char *add_constant(Onnx__Graph *graph, char *word)
{
    const Numbers numbers = numbers_of(word);
    Onnx__Tensor *tensor = NEW(Onnx__Tensor, ONNX__TENSOR__INIT);
    tensor->name = numbered("constant", graph->n_initializers);
    tensor->has_type = true;
    tensor->type = word[0] == '<' || numbers.is_real ? FLOAT : INT64;
    if (word[0] == '<') {
        tensor->dims = numbers.wholes;
        tensor->n_dims = numbers.count;
        if (strchr(word, '@'))
            point_to_file(tensor, strchr(word, '@') + 1);
        else
            fill_weights(tensor);
    } else {
        tensor->dims = NEW(int64_t, {(int64_t)numbers.count});
        tensor->n_dims = numbers.is_list;
        tensor->floats = numbers.reals;
        tensor->int64s = numbers.wholes;
        *(numbers.is_real ? &tensor->n_floats : &tensor->n_int64s) = numbers.count;
    }
    graph->initializers[graph->n_initializers++] = tensor;
    return tensor->name;
}

static Onnx__Attribute *attribute_of(char *name, char *value)
{
    Onnx__Attribute *attribute = NEW(Onnx__Attribute, ONNX__ATTRIBUTE__INIT);
    const Numbers numbers = numbers_of(value);
    attribute->name = name;
    attribute->has_type = true;
    if (!is_numbers(value) || (!numbers.is_list && !numbers.count)) {
        attribute->type = ATTRIBUTE_TEXT;
        attribute->text = value;
    } else if (numbers.is_list) {
        attribute->type = numbers.is_real ? ATTRIBUTE_REALS : ATTRIBUTE_WHOLES;
        attribute->reals = numbers.reals;
        attribute->wholes = numbers.wholes;
        *(numbers.is_real ? &attribute->n_reals : &attribute->n_wholes) = numbers.count;
    } else {
        attribute->type = numbers.is_real ? ATTRIBUTE_REAL : ATTRIBUTE_WHOLE;
        attribute->real = numbers.reals[0];
        attribute->whole = numbers.wholes[0];
        *(numbers.is_real ? &attribute->has_real : &attribute->has_whole) = true;
    }
    return attribute;
}

static char *last_result(const Onnx__Graph *graph)
{
    return graph->n_nodes ? graph->nodes[graph->n_nodes - 1]->outputs[0] : "x";
}

static void add_node(Onnx__Graph *graph, char **words, int count)
{
    Onnx__Node *node = NEW(Onnx__Node, ONNX__NODE__INIT);
    node->name = numbered("", graph->n_nodes + 1);
    node->inputs = POINTERS(count);
    node->outputs = POINTERS(count);
    node->attributes = POINTERS(count);
    int next = 0;
    while (next < count - 1 && strcmp(words[next], "=") != 0)
        next++;
    next = next < count - 1 ? next + 1 : 0;
    for (int i = 0; i < next - 1; i++)
        node->outputs[node->n_outputs++] = words[i];
    if (!node->n_outputs)
        node->outputs[node->n_outputs++] = numbered("result", graph->n_nodes + 1);
    for (node->type = words[next++]; next < count; next++) {
        char *word = words[next], *equals = strchr(word, '=');
        if (equals) {
            *equals = '\0';
            node->attributes[node->n_attributes++] = attribute_of(word, equals + 1);
        } else {
            node->inputs[node->n_inputs++] = is_numbers(word)     ? add_constant(graph, word)
                                             : !strcmp(word, ".") ? last_result(graph)
                                                                  : word + !strcmp(word, "_");
        }
    }
    graph->nodes[graph->n_nodes++] = node;
}

static Onnx__Type *type_of(Numbers sizes)
{
    Onnx__Shape *shape = NEW(Onnx__Shape, ONNX__SHAPE__INIT);
    shape->dims = POINTERS(sizes.count);
    for (; shape->n_dims < sizes.count; shape->n_dims++) {
        Onnx__Dim *dim = shape->dims[shape->n_dims] = NEW(Onnx__Dim, ONNX__DIM__INIT);
        dim->size = sizes.wholes[shape->n_dims];
        dim->has_size = dim->size != 0;
    }
    Onnx__Type *type = NEW(Onnx__Type, ONNX__TYPE__INIT);
    type->tensor = NEW(Onnx__TensorType, ONNX__TENSOR_TYPE__INIT);
    type->tensor->has_type = true;
    type->tensor->type = FLOAT;
    type->tensor->shape = shape;
    return type;
}

static void add_line(Onnx__Model *model, char *line)
{
    char *words[MAX_WORDS], *rest;
    int count = 0;
    for (char *word = strtok_r(line, " ", &rest); word && count < MAX_WORDS; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    if (count == 2 && !strcmp(words[0], "input"))
        model->graph->inputs[0]->type = type_of(numbers_of(words[1]));
    else if (count == 2 && !strcmp(words[0], "opset"))
        model->opsets[0]->version = strtoll(words[1], NULL, 10);
    else if (count)
        add_node(model->graph, words, count);
}

const uint8_t *model_from_text(const char *text, size_t *size)
{
    return model_with_weights(text, NULL, NULL, size);
}

const uint8_t *model_with_weights(const char *text, WeightFunction *weight, const void *context, size_t *size)
{
    own_weight = weight;
    own_context = context;
    memory.used = 0;
    if (strlen(text) > sizeof(memory.bytes) / 8)
        return NULL;
    Onnx__Port input = ONNX__PORT__INIT, output = ONNX__PORT__INIT;
    Onnx__Opset opset = ONNX__OPSET__INIT;
    Onnx__Graph graph = ONNX__GRAPH__INIT;
    Onnx__Model model = ONNX__MODEL__INIT;
    input.name = "x";
    input.type = type_of(numbers_of("[1,3,0,0]"));
    opset.has_version = true;
    opset.version = 17;
    graph.nodes = POINTERS(MAX_LINES);
    graph.initializers = POINTERS(MAX_LINES * MAX_WORDS);
    graph.inputs = (Onnx__Port *[]){&input};
    graph.outputs = (Onnx__Port *[]){&output};
    model.opsets = (Onnx__Opset *[]){&opset};
    model.graph = &graph;
    graph.n_inputs = graph.n_outputs = model.n_opsets = 1;

    char *lines = memcpy(take(strlen(text) + 1), text, strlen(text) + 1), *rest;
    for (char *line = strtok_r(lines, ";\n", &rest); line; line = strtok_r(NULL, ";\n", &rest)) {
        if (graph.n_nodes == MAX_LINES || !has_room(0))
            return NULL;
        add_line(&model, line);
    }
    output.name = last_result(&graph);
    if (!has_room(*size = onnx__model__get_packed_size(&model)))
        return NULL;
    uint8_t *bytes = take(*size);
    onnx__model__pack(&model, bytes);
    return bytes;
}
