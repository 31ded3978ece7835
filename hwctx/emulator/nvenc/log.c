/* What the stand-in tells: a line for each frame in the file that CUVF_NVENC_LOG names, or else a warning. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "encoder.h"

static const char *matrix_name(int code)
{
    /* In the order of H.273, as FFmpeg spells them. */
    static const char *const names[] = {"gbr",       "bt709",     "unknown", "reserved", "fcc",    "bt470bg",
                                        "smpte170m", "smpte240m", "ycgco",   "bt2020nc", "bt2020c"};
    return (size_t)code < sizeof(names) / sizeof(*names) ? names[code] : "other";
}

void log_frame(Session *session, const Input *input)
{
    static const char *const chroma_names[] = {[1] = "420", [2] = "422", [3] = "444"};
    const char *path = getenv("CUVF_NVENC_LOG");
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (!path || !*path) {
        if (!atomic_flag_test_and_set(&has_warned))
            fputs(
                "cuvf: the emulated NVENC compresses nothing, so its output cannot be played. For a real file, end the "
                "filters with hwdownload_cuvf and use an encoder such as libx264.\n",
                stderr);
        return;
    }
    /* Opened for each line, so that several sessions and processes can share the file. */
    FILE *file = fopen(path, "ae");
    if (file)
        fprintf(file, "%d %zux%zu %s %s %s %s %s\n", session->device, session->width, session->height,
                input->surface.format->name, input->is_cuda ? "cuda" : "buffer", session->full_range ? "pc" : "tv",
                matrix_name(session->matrix), chroma_names[session->chroma]);
    if (!file || fclose(file))
        complain(session, NV_ENC_ERR_GENERIC, "cannot write %s: %s", path, strerror(errno));
}
