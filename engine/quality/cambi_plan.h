/* The work that gives one picture its CAMBI score: scratch memory, launches, and the sum of the scales. */
#pragma once

#include "cambi_steps.h"
#include "engine/pass/image.h"
#include "hwctx/memory.h"

#define CAMBI_RESULT_SIZE (CAMBI_SCALES * sizeof(CambiPool))

typedef struct CambiPlan {
    /* The caller sets these. */
    int width, height; /* at which the picture is judged */
    int window;        /* the odd side of the square in which levels are counted */
    bool halves;       /* the first scale is already half the size */
    bool undithers;
    double pooled_share;

    GpuBuffer scratch, picks;
    CambiPrepareParams prepare;
    CambiContrastParams contrast;
} CambiPlan;

int cambi_plan_start(CambiPlan *plan, GpuStream *stream, const Image *image, const CambiViewing *viewing);

/* `results` is CAMBI_RESULT_SIZE bytes of zeros. */
int cambi_plan_run(const CambiPlan *plan, GpuStream *stream, const Image *image, DeviceAddress results);

double cambi_plan_score(const CambiPlan *plan, const void *results);

void cambi_plan_free(CambiPlan *plan, GpuStream *stream);
