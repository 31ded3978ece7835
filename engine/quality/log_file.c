#include "log_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static int refuse(const LogFile *log, const Filter *filter)
{
    const int status = AVERROR(errno ? errno : EIO);
    filter_log_error(filter, "Cannot write the log '%s': %s.\n", log->path, av_err2str(status));
    return status;
}

int log_file_open(LogFile *log, const Filter *filter)
{
    if (!log->path || log->file)
        return 0;
    log->is_new = (log->file = fopen(log->path, "wxe"));
    if (!log->file && errno == EEXIST)
        log->file = fopen(log->path, "ae");
    return log->file ? 0 : refuse(log, filter);
}

int log_file_write(LogFile *log, const Filter *filter, const Results *results)
{
    FILE *file = log->file;
    if (!file)
        return 0;
    log->file = NULL;
    struct stat about;
    bool failed = !fstat(fileno(file), &about) && S_ISREG(about.st_mode) && ftruncate(fileno(file), 0);
    if (!failed)
        log_print(file, results, log->format);
    failed |= ferror(file);
    return fclose(file) || failed ? refuse(log, filter) : 0;
}

void log_file_abandon(LogFile *log)
{
    if (!log->file)
        return;
    struct stat about;
    /* Another filter may have the same log. */
    if (log->is_new && !fstat(fileno(log->file), &about) && !about.st_size)
        unlink(log->path);
    fclose(log->file);
    log->file = NULL;
}
