/* An entry is the image, then a digest of the key and the image. */
#include "cache.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libavutil/avstring.h>
#include <libavutil/error.h>
#include <libavutil/log.h>
#include <libavutil/mem.h>
#include <libavutil/sha.h>

#define ENTRY_PATH_SIZE (PATH_MAX + 2 * DIGEST_BYTES + 2)

static bool find_folder(char folder[PATH_MAX])
{
    static const struct {
        const char *variable, *below;
    } places[] = {{"CUVF_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/cuvf"}, {"HOME", "/.cache/cuvf"}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(places); i++) {
        const char *value = secure_getenv(places[i].variable);
        if (value && *value)
            return snprintf(folder, PATH_MAX, "%s%s", value, places[i].below) < PATH_MAX;
    }
    return false;
}

/* The entries are code, so they count only where nobody else can have put them. */
static int check_private(const char *folder)
{
    struct stat about;
    if (stat(folder, &about))
        return AVERROR(errno);
    return about.st_uid == geteuid() && !(about.st_mode & (S_IWGRP | S_IWOTH)) ? 0 : AVERROR(EPERM);
}

static void entry_path(char path[ENTRY_PATH_SIZE], const char *folder, const CacheKey *key)
{
    snprintf(path, ENTRY_PATH_SIZE, "%s/", folder);
    for (int i = 0; i < DIGEST_BYTES; i++)
        av_strlcatf(path, ENTRY_PATH_SIZE, "%02x", key->digest[i]);
}

static int seal(const CacheKey *key, const char *image, size_t size, uint8_t digest[DIGEST_BYTES])
{
    struct AVSHA *sha = av_sha_alloc();
    if (!sha)
        return AVERROR(ENOMEM);
    av_sha_init(sha, 8 * DIGEST_BYTES);
    av_sha_update(sha, key->digest, DIGEST_BYTES);
    av_sha_update(sha, (const uint8_t *)image, size);
    av_sha_final(sha, digest);
    av_free(sha);
    return 0;
}

int cache_find(const CacheKey *key, Bytes *image)
{
    char folder[PATH_MAX], path[ENTRY_PATH_SIZE];
    if (!key->known || !find_folder(folder) || check_private(folder) < 0)
        return 0;
    entry_path(path, folder, key);
    int status = bytes_read(image, path);
    uint8_t digest[DIGEST_BYTES];
    if (status >= 0 && image->size > DIGEST_BYTES) {
        image->size -= DIGEST_BYTES;
        if ((status = seal(key, image->data, image->size, digest)) >= 0 &&
            !memcmp(digest, image->data + image->size, DIGEST_BYTES)) {
            image->data[image->size] = '\0';
            return 0;
        }
    }
    bytes_free(image);
    return status == AVERROR(ENOMEM) ? status : 0;
}

static int make_folder(char *folder)
{
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0700);
        *slash = '/';
    }
    return mkdir(folder, 0700) && errno != EEXIST ? AVERROR(errno) : check_private(folder);
}

/* Jobs that start together may all write the entry, and each reader sees a whole one or none. */
static int write_entry(const char *path, const Bytes *image, const uint8_t digest[DIGEST_BYTES])
{
    char draft[ENTRY_PATH_SIZE + 8];
    snprintf(draft, sizeof(draft), "%s.XXXXXX", path);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return AVERROR(errno);
    int status = bytes_write(file, image->data, image->size);
    if (status >= 0)
        status = bytes_write(file, digest, DIGEST_BYTES);
    if ((close(file) && status >= 0) || (status >= 0 && rename(draft, path)))
        status = AVERROR(errno);
    if (status < 0)
        unlink(draft);
    return status;
}

int cache_store(const CacheKey *key, const Bytes *image, void *log)
{
    char folder[PATH_MAX], path[ENTRY_PATH_SIZE];
    if (!key->known || !find_folder(folder))
        return 0;
    uint8_t digest[DIGEST_BYTES];
    int status = seal(key, image->data, image->size, digest);
    if (status < 0)
        return status;
    entry_path(path, folder, key);
    if ((status = make_folder(folder)) < 0 || (status = write_entry(path, image, digest)) < 0)
        av_log(log, AV_LOG_WARNING,
               "Cannot cache the kernel in %s: %s. Set CUVF_CACHE_DIR to a folder that only you can write to.\n",
               folder, av_err2str(status));
    return 0;
}
