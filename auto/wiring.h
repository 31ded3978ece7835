#pragma once

#include "plugin/link_operations.h"

/* Once the twins are in: carries CUDA frames from each as far as they are wanted, puts transfers at the ends of those
 * runs, and configures every twin for what it will get. Unless the GPU `is_usable`, stock downloads stay. */
int wire_twins(AVFilterGraph *graph, LinkOperations *operations, AVBufferRef *device, bool is_usable);
