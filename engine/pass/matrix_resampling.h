/* The plane stage's short cut for GPUs with tensor cores, where samples have 10 bits at most and are not mixed. */
#pragma once

#include "plane_stage.h"

/* The tables of the last run. */
typedef struct MatrixTables MatrixTables;

/* Returns 1 if the current GPU and the driver can run the kernel, 0 if not, or an AVERROR. */
int matrix_resampling_runs(void *log);

/* Job i was made from given[i]. `tables` starts as NULL. Returns 1 if it planned the jobs, 0 if they
 * need the resample kernel, or an AVERROR. */
int matrix_resampling_plan(MatrixTables **tables, LaunchPlan *plan, const ResampleParams *resample,
                           const WeightsTable *const *given);

void matrix_tables_free(MatrixTables **tables, GpuStream *stream);
