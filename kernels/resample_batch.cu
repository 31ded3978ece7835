/* Variants: SAMPLE_BYTES is 1 or 2. Only the parameters differ from those of resample.cu. */
#include "resample_batch.h"

#undef RESAMPLE_MAX_JOBS
#define RESAMPLE_MAX_JOBS RESAMPLE_BATCH_JOBS
#define ResampleParams ResampleBatch
#include "resample.cu"
