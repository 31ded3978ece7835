/* Reads the input as an ONNX file, plans it at several sizes, and holds each network to its rules.
 * An input that starts with a newline is a model as text, whose mutations more often get as far as the planner. */
// sources: engine/onnx/*.c engine/onnx/*/*.c engine/network/network.c
// sources: tests/support/model_text.c tests/support/network_rules.c
// schema: engine/onnx/schema.proto
// packages: libavutil libprotobuf-c
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/onnx/graph.h"
#include "plugin/linkage.h"
#include "tests/fuzz/target.h"
#include "tests/support/model_text.h"
#include "tests/support/network_rules.h"

#define SMALL_JOB ((Job){.memory_left = 2 << 20, .work_left = 500000})

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

const char *module_problem(Module module)
{
    (void)module;
    return NULL;
}

typedef struct Trial {
    const uint8_t *bytes;
    size_t size;
    OnnxGraph graph;
    const int *sides;
    Network network;
} Trial;

static const uint8_t *as_file(const uint8_t *data, size_t *size)
{
    if (!*size || data[0] != '\n')
        return data;
    char *text = strndup((const char *)data, *size);
    REQUIRE(text);
    const uint8_t *bytes = model_from_text(text, size);
    free(text);
    return bytes;
}

static size_t replace(uint8_t *data, size_t size, size_t most, size_t start, size_t end, const void *new, size_t length)
{
    uint8_t copy[256];
    if (length > sizeof(copy) || size - (end - start) + length > most)
        return size;
    memcpy(copy, new, length);
    memmove(data + start + length, data + end, size - end);
    memcpy(data + start, copy, length);
    return size - (end - start) + length;
}

typedef struct Stretch {
    size_t start, end;
} Stretch;

static Stretch any_stretch(const uint8_t *data, size_t size, const char *borders, unsigned *seed)
{
    Stretch stretch = {.start = 1 + rand_r(seed) % size};
    for (stretch.end = stretch.start; stretch.end < size && !strchr(borders, data[stretch.end]);)
        stretch.end++;
    while (!strchr(borders, data[stretch.start - 1]))
        stretch.start--;
    return stretch;
}

/* Puts one line or word in another's place, or a number that is likely to matter. */
static size_t mutate_text(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "3",
                                          "4",
                                          "8",
                                          "15",
                                          "-1",
                                          "-3",
                                          "1024",
                                          "65535",
                                          "2147483648",
                                          "0.5",
                                          "1.e38",
                                          "-1.e99",
                                          "1.e-30",
                                          "-9223372036854775807",
                                          "281474976710656"};
    const int kind = rand_r(&seed) % 4;
    const char *borders = kind == 0 ? "\n" : kind == 1 ? "\n " : "\n ,=[]<>";
    const Stretch old = any_stretch(data, size, borders, &seed), other = any_stretch(data, size, borders, &seed);
    const char *number = numbers[rand_r(&seed) % (sizeof(numbers) / sizeof(*numbers))];
    if (kind < 2)
        return replace(data, size, most, old.start, old.end, data + other.start, other.end - other.start);
    return replace(data, size, most, old.start, old.end, number, strlen(number));
}

/* Now and then a text becomes the file that it describes, which is how files get into the corpus. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    if (size && data[0] == '\n' && seed % 2)
        return mutate_text(data, size, most, seed);
    size_t file_size = size;
    const uint8_t *file = seed % 16 ? NULL : as_file(data, &file_size);
    if (file && file_size <= most)
        memmove(data, file, size = file_size);
    return LLVMFuzzerMutate(data, size, most);
}

/* The model's path does not exist, so no data file is opened. */
static void parse(Job *job, void *opaque)
{
    Trial *trial = opaque;
    graph_parse(job, &trial->graph, trial->bytes, trial->size, "");
}

static void plan(Job *job, void *opaque)
{
    Trial *trial = opaque;
    graph_plan(job, &trial->graph, trial->sides[0], trial->sides[1], &trial->network);
    const char *broken = broken_network_rule(&trial->network);
    if (broken)
        fprintf(stderr, "At %dx%d, this fails: %s\n", trial->sides[0], trial->sides[1], broken);
    REQUIRE(!broken);
}

static bool succeeds(Job *job, void (*body)(Job *job, void *opaque), Trial *trial)
{
    OnnxProblem problem;
    const int status = job_run(job, body, trial, &problem);
    REQUIRE((status < 0) == (problem.text[0] != '\0') && !strchr(problem.text, '\n'));
    return status >= 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const int sizes[][2] = {{24, 12}, {7, 5}, {1, 1}};
    Trial trial = {.size = size};
    Job reading = SMALL_JOB;
    const bool is_read = (trial.bytes = as_file(data, &trial.size)) && succeeds(&reading, parse, &trial);
    for (size_t i = 0; is_read && i < sizeof(sizes) / sizeof(*sizes); i++) {
        Job planning = SMALL_JOB;
        trial.sides = sizes[i];
        succeeds(&planning, plan, &trial);
        job_free(&planning);
        network_free(&trial.network);
    }
    job_free(&reading);
    return 0;
}
