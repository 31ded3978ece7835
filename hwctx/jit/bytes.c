#include "bytes.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libavutil/error.h>
#include <libavutil/mem.h>

#define MAX_FILE_BYTES (256 << 20)

int bytes_allocate(Bytes *bytes, size_t size)
{
    bytes_free(bytes);
    if (!(bytes->data = av_mallocz(size + 1)))
        return AVERROR(ENOMEM);
    bytes->size = size;
    return 0;
}

static int read_all(Bytes *bytes, int file)
{
    struct stat about;
    if (fstat(file, &about))
        return AVERROR(errno);
    if (!S_ISREG(about.st_mode))
        return AVERROR(S_ISDIR(about.st_mode) ? EISDIR : ESPIPE);
    int status = about.st_size > MAX_FILE_BYTES ? AVERROR(EFBIG) : bytes_allocate(bytes, about.st_size);
    for (size_t done = 0; status >= 0 && done < bytes->size;) {
        const ssize_t count = read(file, bytes->data + done, bytes->size - done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            status = AVERROR(count ? errno : EIO);
    }
    return status;
}

int bytes_read(Bytes *bytes, const char *path)
{
    /* Opening a pipe would otherwise wait for a writer. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return AVERROR(errno);
    const int status = read_all(bytes, file);
    close(file);
    if (status < 0)
        bytes_free(bytes);
    return status;
}

int bytes_write(int file, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(file, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            return AVERROR(errno);
        done += count < 0 ? 0 : count;
    }
    return 0;
}

void bytes_free(Bytes *bytes)
{
    av_freep(&bytes->data);
    bytes->size = 0;
}
