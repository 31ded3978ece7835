/* Keeps on a canvas what libass renders for a moment, and asks it again only when that may have changed. */
#pragma once

#include <ass/ass.h>

#include "canvas.h"

/* Starts zeroed. */
typedef struct SubtitleDrawing {
    Canvas canvas;
    List masks, earlier_masks; /* of the last drawing and the one before */
    bool is_current;           /* the canvas holds what libass rendered last */
    int64_t rendered_at, still_until;
} SubtitleDrawing;

typedef struct SubtitleScene {
    ASS_Renderer *renderer;
    ASS_Track *track;
    int original_size[2]; /* of the video that the track was made for, or zeros */
} SubtitleScene;

/* At AV_NOPTS_VALUE there is nothing to see. */
int subtitle_drawing_update(SubtitleDrawing *drawing, const SubtitleScene *scene, const Video *video,
                            int64_t milliseconds);

/* Call it before the stream is closed. */
void subtitle_drawing_free(SubtitleDrawing *drawing, GpuStream *stream);
