/* The frame loop, which every filter runs on. Each turn goes through the same steps:
 *
 *     pair -> import -> wait for later turns -> process -> wait for results -> collect -> send
 */
#pragma once

#include "gpu_filter.h"

int loop_configure(GpuFilter *gpu, const LinkInfo *inputs, LinkInfo *output);

/* FilterOps. */
int loop_receive(Filter *filter, int input, AVFrame *frame);
int loop_request(Filter *filter);
int loop_rescue(Filter *filter);

/* In uninit: collects the turns in flight and sends nothing, so that a graph which was not flushed still reports them.
 */
void loop_collect_rest(GpuFilter *gpu);

void loop_free(GpuFilter *gpu);
