/* Fusion: neighbouring passes run as one.
 *
 * A filter whose consumer takes them sends deferred frames. Such a frame has its final size, tags and side data, but
 * in place of samples it holds a pass and the frame that the pass reads. So each filter still sees every frame, with
 * its own timeline and commands. The consumer merges that pass with its own, or else has it run first.
 */
#pragma once

#include "turn.h"

/* The last call of pass_merge(), since most frames bring the same passes again. The steps' sources may be gone. */
typedef struct LastMerge {
    Pass first, second, merged;
    bool succeeded;
} LastMerge;

/* Starts zeroed. */
typedef struct Fusion {
    bool enabled;
    const GpuFilter *before; /* the filter that sends this one deferred frames */
    int logged_length;       /* of the last plan that was logged */
    Margins trim;            /* of the last merged pass that had one */
    bool trim_moves;
    LastMerge last;
} Fusion;

void fusion_open(Fusion *fusion);

/* All that take `AVFrame **` replace the frame, and free it on failure. This one runs its pass, if it is deferred. */
int fusion_finish(AVFrame **frame);

/* The same, only if that is on another device or has another priority. */
int fusion_accept(GpuFilter *gpu, AVFrame **frame);

/* `pass` reads `*frame`. Afterwards it reads fusion_source(), and does all that is still to be done. */
int fusion_join(GpuFilter *gpu, AVFrame **frame, Pass *pass);

/* The same for a filter that will run the pass itself. */
int fusion_join_to_run(GpuFilter *gpu, AVFrame **frame, Pass *pass);

/* Makes the output of a joined pass, which is deferred if the consumer takes that. */
int fusion_produce(GpuFilter *gpu, AVFrame **frame, const Pass *pass);

/* For a filter that runs a joined pass itself: the picture to read. Logs the plan if it is new. */
GpuPicture fusion_source(GpuFilter *gpu, const AVFrame *frame);
