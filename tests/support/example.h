/* How to run a filter, for the suites in tests/core that hold every filter to the same promises. A filter without an
 * example fails them. */
#pragma once

#include <stdbool.h>

typedef struct Example {
    const char *filter;
    const char *arguments; /* fit any size up to `largest_side`; %s stands for the source tree */
    int inputs;            /* 0 means 1; all get the same format and size */
    int largest_side;      /* 0 means 16384; less where the output is larger than the input */
    int held_frames;       /* input frames that it may keep between calls, for each input */
    bool changes_frame_count;
    bool changes_flat_pictures;          /* a flat input need not come out flat */
    bool waits_for_gpu;                  /* it brings results back to the host */
    bool downloads;                      /* it puts out software frames */
    const char *before;                  /* graph text that makes its inputs from the one that is given, or NULL */
    const char *(*make_arguments)(void); /* in place of `arguments`, where they name a file that the test makes */
} Example;

#define EXAMPLES(...)                                                   \
    __attribute__((constructor)) static void register_examples(void)    \
    {                                                                   \
        static const Example listed[] = {__VA_ARGS__};                  \
        for (unsigned i = 0; i < sizeof(listed) / sizeof(*listed); i++) \
            add_example(&listed[i]);                                    \
    }
void add_example(const Example *example);

/* The graph text, and the count of inputs. */
const char *example_graph(const Example *example);
int example_inputs(const Example *example);

/* $CUVF_TEST_FILTER, a shell pattern for filters' names, narrows them down. */
#define EACH_EXAMPLE(example) \
    for (const Example *example, *const *index_ = example_list(); (example = *index_); index_++)
const Example *const *example_list(void);
