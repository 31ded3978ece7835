#include "shuffle_model.h"

#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>

enum { FLOAT = 1, ATTRIBUTE_INT = 2, ATTRIBUTE_STRING = 3, ATTRIBUTE_INTS = 7 };

/* A protobuf message. The numbers of its fields are those of onnx.proto. */
typedef struct Message {
    uint8_t *bytes;
    size_t size;
} Message;

static void append(Message *message, const void *bytes, size_t size)
{
    uint8_t *longer = scratch(message->size + size);
    if (message->size)
        memcpy(longer, message->bytes, message->size);
    memcpy(longer + message->size, bytes, size);
    *message = (Message){longer, message->size + size};
}

static void put_head(Message *message, int field, int wire_type, uint64_t number)
{
    uint8_t bytes[20];
    size_t size = 0;
    const uint64_t parts[] = {field << 3 | wire_type, number};
    EACH(part, parts) {
        uint64_t rest = *part;
        for (; rest > 127; rest >>= 7)
            bytes[size++] = rest | 128;
        bytes[size++] = rest;
    }
    append(message, bytes, size);
}

static void put_number(Message *message, int field, uint64_t number)
{
    put_head(message, field, 0, number);
}

static void put_message(Message *message, int field, Message inner)
{
    put_head(message, field, 2, inner.size);
    append(message, inner.bytes, inner.size);
}

static void put_text(Message *message, int field, const char *string)
{
    put_message(message, field, (Message){(uint8_t *)string, strlen(string)});
}

static Message attribute(const char *name, int type)
{
    Message message = {0};
    put_text(&message, 1, name);
    put_number(&message, 20, type);
    return message;
}

/* Its output is named after its operator. */
static Message node(const char *type, const char *const *inputs)
{
    Message message = {0};
    for (; *inputs; inputs++)
        put_text(&message, 1, *inputs);
    put_text(&message, 2, type);
    put_text(&message, 4, type);
    return message;
}
#define NODE(name, ...) node(name, (const char *[]){__VA_ARGS__, NULL})

static void put_block_size(Message *shuffle, int size)
{
    Message message = attribute("blocksize", ATTRIBUTE_INT);
    put_number(&message, 3, size);
    put_message(shuffle, 5, message);
}

static Message tensor(const char *name, const int *sides, int rank, Message floats)
{
    Message message = {0};
    for (int i = 0; i < rank; i++)
        put_number(&message, 1, sides[i]);
    put_number(&message, 2, FLOAT);
    put_text(&message, 8, name);
    put_message(&message, 9, floats);
    return message;
}

static Message picture(const char *name, int colours)
{
    Message shape = {0};
    for (int i = 0; i < 4; i++) {
        Message side = {0};
        if (i < 2)
            put_number(&side, 1, i ? colours : 1);
        else
            put_text(&side, 2, text("%s%d", name, i));
        put_message(&shape, 1, side);
    }
    Message tensor_type = {0};
    put_number(&tensor_type, 1, FLOAT);
    put_message(&tensor_type, 2, shape);
    Message type = {0};
    put_message(&type, 1, tensor_type);
    Message value = {0};
    put_text(&value, 1, name);
    put_message(&value, 2, type);
    return value;
}

static const char *model_file(Message graph, int colours, const char *output)
{
    put_text(&graph, 2, "test");
    put_message(&graph, 11, picture("input", colours));
    put_message(&graph, 12, picture(output, colours));
    Message opset = {0};
    put_number(&opset, 2, 17);
    Message model = {0};
    put_number(&model, 1, 8);
    put_message(&model, 7, graph);
    put_message(&model, 8, opset);
    return temporary_file("model.onnx", model.bytes, model.size);
}

static void put_weights(Message *graph, const ShuffleModel *model)
{
    const int sides[] = {model->colours * model->up * model->up, model->colours * model->down * model->down, 3, 3};
    const size_t count = (size_t)sides[0] * sides[1] * 9;
    const Message weights = {scratch(4 * count), 4 * count};
    const Message biases = {scratch(4 * (size_t)sides[0]), 4 * (size_t)sides[0]};
    for (size_t i = 0; i < count; i++) {
        const double weight = shuffle_model_weight(model, (int)i / 9 / sides[1], (int)i / 9 % sides[1], (int)i % 9);
        AV_WL32(weights.bytes + 4 * i, av_float2int((float)weight));
    }
    for (size_t i = 0; i < (size_t)sides[0]; i++)
        AV_WL32(biases.bytes + 4 * i, av_float2int((float)shuffle_model_bias((int)i)));
    put_message(graph, 5, tensor("weights", sides, 4, weights));
    put_message(graph, 5, tensor("biases", sides, 1, biases));
}

const char *shuffle_model_file(const ShuffleModel *model)
{
    Message graph = {0};
    if (model->down > 1) {
        Message unshuffle = NODE("SpaceToDepth", "input");
        put_block_size(&unshuffle, model->down);
        put_message(&graph, 1, unshuffle);
    }
    Message convolution = NODE("Conv", model->down > 1 ? "SpaceToDepth" : "input", "weights", "biases");
    Message pads = attribute("pads", ATTRIBUTE_INTS);
    for (int i = 0; i < 4; i++)
        put_number(&pads, 8, 1);
    put_message(&convolution, 5, pads);
    put_message(&graph, 1, convolution);
    if (model->up > 1) {
        Message shuffle = NODE("DepthToSpace", "Conv");
        Message mode = attribute("mode", ATTRIBUTE_STRING);
        put_text(&mode, 4, "CRD");
        put_block_size(&shuffle, model->up);
        put_message(&shuffle, 5, mode);
        put_message(&graph, 1, shuffle);
    }
    put_weights(&graph, model);
    return model_file(graph, model->colours, model->up > 1 ? "DepthToSpace" : "Conv");
}

const char *dividing_model_file(int colours)
{
    Message graph = {0};
    put_message(&graph, 1, NODE("Sub", "input", "input"));
    put_message(&graph, 1, NODE("Div", "input", "Sub"));
    return model_file(graph, colours, "Div");
}
