#include "path_log.h"

#include <errno.h>

#include <libavutil/avutil.h>

static int failure(const PathLog *log, const char *action, void *errors)
{
    const int status = AVERROR(errno ? errno : EIO);
    av_log(errors, AV_LOG_ERROR, "Could not %s the log file %s: %s\n", action, log->path, av_err2str(status));
    return status;
}

int path_log_open(PathLog *log, void *errors)
{
    if (!log->path || log->file)
        return 0;
    if (!(log->file = fopen(log->path, "we")))
        return failure(log, "open", errors);
    fputs("frame cut moved_x moved_y turned zoomed move_x move_y turn zoom\n", log->file);
    return 0;
}

static void write_motion(FILE *file, Similarity motion, double aspect)
{
    fprintf(file, " %.3f %.3f %.4f %.4f", creal(motion.shift) / aspect, cimag(motion.shift),
            carg(motion.factor) * 180 / M_PI, (cabs(motion.factor) - 1) * 100);
}

/* A failure at closing could no longer fail the job, so each line is written at once. */
int path_log_add(PathLog *log, int64_t frame, CameraStep arrival, Similarity view, double aspect, void *errors)
{
    if (!log->file)
        return 0;
    fprintf(log->file, "%" PRId64 " %d", frame, arrival.is_cut);
    write_motion(log->file, arrival.motion, aspect);
    write_motion(log->file, similarity_inverse(view), aspect);
    fputc('\n', log->file);
    return fflush(log->file) || ferror(log->file) ? failure(log, "write", errors) : 0;
}

void path_log_close(PathLog *log)
{
    if (log->file)
        fclose(log->file);
}
