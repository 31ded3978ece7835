#include "stored_tensor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>

#include "files.h"

enum { ATTRIBUTE_REAL = 1, ATTRIBUTE_WHOLE = 2, ATTRIBUTE_REALS = 6, ATTRIBUTE_WHOLES = 7 };

static int element_bytes(int type)
{
    static const int bytes[] = {[ELEMENT_FLOAT] = 4, [ELEMENT_UINT8] = 1, [ELEMENT_INT8] = 1, [ELEMENT_INT32] = 4,
                                [ELEMENT_INT64] = 8, [ELEMENT_BOOL] = 1,  [ELEMENT_HALF] = 2, [ELEMENT_DOUBLE] = 8};
    return type >= 0 && type <= ELEMENT_DOUBLE ? bytes[type] : 0;
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? (1024 + fraction) * 0x1p-25 * (1 << exponent)
                                       : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

static double from_bytes(ElementType type, const uint8_t *bytes)
{
    switch (type) {
    case ELEMENT_FLOAT:
        return av_int2float(AV_RL32(bytes));
    case ELEMENT_HALF:
        return from_half(AV_RL16(bytes));
    case ELEMENT_DOUBLE:
        return av_int2double(AV_RL64(bytes));
    case ELEMENT_INT64:
        return (double)(int64_t)AV_RL64(bytes);
    case ELEMENT_INT32:
        return (int32_t)AV_RL32(bytes);
    case ELEMENT_INT8:
        return (int8_t)*bytes;
    default:
        return *bytes;
    }
}

static size_t listed_count(const Onnx__Tensor *stored)
{
    return stored->type == ELEMENT_FLOAT    ? stored->n_floats
           : stored->type == ELEMENT_DOUBLE ? stored->n_doubles
           : stored->type == ELEMENT_INT64  ? stored->n_int64s
                                            : stored->n_int32s;
}

static double listed_at(const Onnx__Tensor *stored, int64_t i)
{
    return stored->type == ELEMENT_FLOAT    ? stored->floats[i]
           : stored->type == ELEMENT_DOUBLE ? stored->doubles[i]
           : stored->type == ELEMENT_INT64  ? (double)stored->int64s[i]
           : stored->type == ELEMENT_HALF   ? from_half((uint16_t)stored->int32s[i])
                                            : stored->int32s[i];
}

static const char *external_entry(const Onnx__Tensor *stored, const char *key)
{
    for (size_t i = 0; i < stored->n_external; i++) {
        if (!strcmp(stored->external[i]->key, key))
            return stored->external[i]->value;
    }
    return NULL;
}

/* Negative if it is malformed. */
static int64_t external_number(const Onnx__Tensor *stored, const char *key, int64_t otherwise)
{
    const char *text = external_entry(stored, key);
    if (!text)
        return otherwise;
    char *end;
    const int64_t number = strtoll(text, &end, 10);
    return *end || end == text ? -1 : number;
}

static const uint8_t *external_bytes(TensorStore *store, const Onnx__Tensor *stored, int64_t size)
{
    const char *location = external_entry(stored, "location");
    const int64_t offset = external_number(stored, "offset", 0);
    if (!location || !location[0] || offset < 0 || external_number(stored, "length", size) != size)
        job_refuse(store->job, "The tensor '%.120s' has a wrong location, offset or length in its data file.",
                   stored->name);
    if ((store->external_bytes += size) > (int64_t)ONNX_MAX_FILE_MIB << 20)
        job_refuse(store->job, "The external data is larger than the limit of %d MiB.", ONNX_MAX_FILE_MIB);
    return onnx_read_data(store->job, store->model_path, location, offset, size);
}

const Tensor *stored_tensor(TensorStore *store, const Onnx__Tensor *stored)
{
    Job *job = store->job;
    const int size = element_bytes(stored->type);
    if (!size)
        job_refuse(job, "The tensor '%.120s' has the unsupported data type %d. Export the model in fp32 or fp16.",
                   stored->name, stored->type);
    Shape shape = {0};
    for (size_t i = 0; i < stored->n_dims; i++)
        shape_insert(job, &shape, shape.rank, stored->dims[i]);
    if (!shape_is_possible(&shape))
        job_refuse(job, "The tensor '%.120s' has the impossible shape %s.", stored->name, shape_as_text(&shape).text);
    const int64_t count = shape_count(job, &shape);
    const uint8_t *bytes = stored->raw.data;
    if (stored->is_external)
        bytes = external_bytes(store, stored, count * size);
    else if (stored->raw.len ? stored->raw.len != (size_t)count * size : listed_count(stored) != (size_t)count)
        job_refuse(job, "The data of the tensor '%.120s' does not match its shape %s.", stored->name,
                   shape_as_text(&shape).text);
    Tensor *tensor = tensor_new(job, stored->type, &shape);
    const bool is_listed = !stored->is_external && !stored->raw.len;
    for (int64_t i = 0; i < count; i++)
        tensor->values[i] = is_listed ? listed_at(stored, i) : from_bytes(tensor->type, bytes + i * size);
    return tensor;
}

const Tensor *stored_attribute(TensorStore *store, const Onnx__Attribute *stored)
{
    if (stored->tensor)
        return stored_tensor(store, stored->tensor);
    if (stored->type == ATTRIBUTE_REAL)
        return tensor_uniform(store->job, ELEMENT_FLOAT, &(Shape){0}, stored->real);
    if (stored->type == ATTRIBUTE_WHOLE)
        return tensor_uniform(store->job, ELEMENT_INT64, &(Shape){0}, (double)stored->whole);
    if (stored->type != ATTRIBUTE_REALS && stored->type != ATTRIBUTE_WHOLES)
        return NULL;
    const bool is_real = stored->type == ATTRIBUTE_REALS;
    const int64_t count = (int64_t)(is_real ? stored->n_reals : stored->n_wholes);
    Tensor *tensor = tensor_new(store->job, is_real ? ELEMENT_FLOAT : ELEMENT_INT64, &(Shape){1, {count}});
    for (int64_t i = 0; i < count; i++)
        tensor->values[i] = is_real ? stored->reals[i] : (double)stored->wholes[i];
    return tensor;
}
