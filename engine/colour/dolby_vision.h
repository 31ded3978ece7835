/* Dolby Vision, from the metadata that FFmpeg's decoders parse. */
#pragma once

#include "engine/pass/pass.h"

/* Starts zeroed. */
typedef struct DolbyVision {
    AVBufferRef *metadata; /* an AVDOVIMetadata, if the last frame is to be reshaped */
    int tags[3];           /* of the frame that brought it */
} DolbyVision;

/* Takes note of a frame. Profile 5 has no usable base layer, so it is reshaped whether `wanted` or not, by the last
 * frame's metadata if need be. Logs an error for a frame that would come out in wrong colours. */
int dolby_vision_follow(DolbyVision *self, const AVFrame *frame, bool wanted, void *log);

void dolby_vision_free(DolbyVision *self);

/* The rest need `metadata`. This adds the steps to BT.2020 light, and corrects the tags of `pass->in`. */
int dolby_vision_to_light(const DolbyVision *self, Pass *pass, double unit_nits, void *log);

/* The scene's peak, where FFmpeg passes it on, or else the mastering display's. 0 if unknown. */
double dolby_vision_peak_nits(const DolbyVision *self);
