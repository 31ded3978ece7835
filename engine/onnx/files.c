#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libavutil/avstring.h>
#include <libavutil/error.h>
#include <libavutil/mem.h>

static int read_part(const char *path, int64_t offset, int64_t size, uint8_t *bytes)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return AVERROR(errno);
    int status = 0;
    for (int64_t done = 0; done < size && status >= 0;) {
        const ssize_t got = pread(file, bytes + done, size - done, offset + done);
        if (got > 0)
            done += got;
        else if (!got || errno != EINTR)
            status = got ? AVERROR(errno) : AVERROR_EOF;
    }
    close(file);
    return status;
}

/* A pipe or a device could keep a reader waiting for ever. */
static int64_t size_of(Job *job, const char *path, const char *what)
{
    struct stat facts;
    if (stat(path, &facts))
        job_refuse(job, "Cannot read %s: %s.", what, av_err2str(AVERROR(errno)));
    if (!S_ISREG(facts.st_mode))
        job_refuse(job, "Cannot read %s: it is %s.", what, S_ISDIR(facts.st_mode) ? "a folder" : "not a regular file");
    return facts.st_size;
}

void onnx_read_file(Job *job, const char *path, uint8_t **bytes, size_t *size)
{
    *size = size_of(job, path, "the file");
    if (*size > (size_t)ONNX_MAX_FILE_MIB << 20)
        job_refuse(job, "The file is larger than the limit of %d MiB.", ONNX_MAX_FILE_MIB);
    if (!(*bytes = av_malloc(*size + 1)))
        job_out_of_memory(job, AVERROR(ENOMEM));
    const int status = read_part(path, 0, (int64_t)*size, *bytes);
    if (status < 0)
        job_refuse(job, "Cannot read the file: %s.", av_err2str(status));
}

/* With no links in it, and a slash at its end. */
static bool find_folder(const char *path, char folder[PATH_MAX + 1])
{
    char copy[PATH_MAX];
    if (av_strlcpy(copy, path, sizeof(copy)) >= sizeof(copy) || !realpath(dirname(copy), folder))
        return false;
    if (folder[1])
        av_strlcat(folder, "/", PATH_MAX + 1);
    return true;
}

static bool resolve(const char *folder, const char *location, char resolved[PATH_MAX])
{
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    return snprintf(path, sizeof(path), "%s%s", folder, location) < (int)sizeof(path) && realpath(path, resolved);
}

static bool climbs(const char *location)
{
    for (const char *part = location; *part; part += *part == '/') {
        const size_t length = strcspn(part, "/");
        if (length == 2 && !strncmp(part, "..", 2))
            return true;
        part += length;
    }
    return location[0] == '/';
}

/* A model that is a link has two folders: the link's and its target's. Download caches keep both files that way. */
static void find_data(Job *job, const char *model_path, const char *location, const char *what, char path[PATH_MAX])
{
    char named[PATH_MAX + 1], real[PATH_MAX + 1];
    if (!climbs(location)) {
        if (!realpath(model_path, path) || !find_folder(model_path, named) || !find_folder(path, real) ||
            !(resolve(named, location, path) || resolve(real, location, path)))
            job_refuse(job, "Cannot read %s: %s. Keep it beside the model.", what, av_err2str(AVERROR(errno)));
        if (av_strstart(path, named, NULL) || av_strstart(path, real, NULL))
            return;
    }
    job_refuse(job, "Will not read %s, which is outside the model's folder.", what);
}

const uint8_t *onnx_read_data(Job *job, const char *model_path, const char *location, int64_t offset, int64_t size)
{
    char what[200], path[PATH_MAX];
    snprintf(what, sizeof(what), "the data file '%.160s'", location);
    find_data(job, model_path, location, what, path);
    if (size > size_of(job, path, what) - offset)
        job_refuse(job, "Cannot read %s: it is cut short.", what);
    uint8_t *bytes = job_allocate(job, size, 1);
    const int status = read_part(path, offset, size, bytes);
    if (status < 0)
        job_refuse(job, "Cannot read %s: %s.", what, av_err2str(status));
    return bytes;
}
