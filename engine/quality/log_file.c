#include "log_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "engine/measure/written_files.h"

static int refuse(const LogFile *log, const Filter *filter)
{
    const int status = AVERROR(errno ? errno : EIO);
    filter_log_error(filter, "Cannot write the log '%s': %s.\n", log->path, av_err2str(status));
    return status;
}

/* Sets errno if not. An earlier log makes room as it is emptied. */
static bool has_room(FILE *file)
{
    struct stat about;
    struct statvfs disk;
    if (fstat(fileno(file), &about))
        return false;
    if (S_ISCHR(about.st_mode))
        return write(fileno(file), "", 0) == 0;
    if (!S_ISREG(about.st_mode) || about.st_size || fstatvfs(fileno(file), &disk) || !disk.f_blocks ||
        (geteuid() ? disk.f_bavail : disk.f_bfree))
        return true;
    errno = ENOSPC;
    return false;
}

static bool make_empty(FILE *file)
{
    struct stat about;
    return fstat(fileno(file), &about) || !S_ISREG(about.st_mode) || !ftruncate(fileno(file), 0);
}

int log_file_open(LogFile *log, const Filter *filter)
{
    if (!log->path || log->is_due)
        return 0;
    if (!strcmp(log->path, "-"))
        av_log(filter->log, AV_LOG_WARNING, "log_path=- is a file called '-'. For standard output, use /dev/stdout.\n");
    FILE *trial = fopen(log->path, "wxe");
    if (!trial && (errno != EEXIST || !(log->file = fopen(log->path, "ae"))))
        return refuse(log, filter);
    const int status = has_room(trial ? trial : log->file) ? 0 : refuse(log, filter);
    /* A job that is killed must not leave an empty log. */
    if (trial) {
        fclose(trial);
        unlink(log->path);
    }
    log->is_due = status >= 0;
    return status;
}

int log_file_write(LogFile *log, const Filter *filter, const Results *results)
{
    if (!log->is_due)
        return 0;
    warn_if_replacing(filter, log->path);
    FILE *file = log->file ? log->file : fopen(log->path, "ae");
    log->file = NULL;
    log->is_due = false;
    if (!file)
        return refuse(log, filter);
    bool failed = !make_empty(file);
    if (!failed)
        log_print(file, results, log->format);
    failed |= ferror(file);
    remember_written(log->path);
    return fclose(file) || failed ? refuse(log, filter) : 0;
}

int log_file_clear(LogFile *log, const Filter *filter)
{
    const int status = !log->file || was_written(log->path) || make_empty(log->file) ? 0 : refuse(log, filter);
    log_file_abandon(log);
    return status;
}

void log_file_abandon(LogFile *log)
{
    if (log->file)
        fclose(log->file);
    log->file = NULL;
    log->is_due = false;
}
