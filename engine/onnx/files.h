/* The model's file, and the data files beside it. */
#pragma once

#include "job.h"

/* `bytes` is the caller's to av_free(), also after a refusal. */
void onnx_read_file(Job *job, const char *path, uint8_t **bytes, size_t *size);

/* Refuses a `location` that leads out of the model's folder. */
const uint8_t *onnx_read_data(Job *job, const char *model_path, const char *location, int64_t offset, int64_t size);
