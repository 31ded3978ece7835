#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include <libavutil/avstring.h>
#include <libavutil/error.h>
#include <libavutil/mem.h>
#include <libavutil/sha.h>

#include "build_config.h"
#include "cache.h"
#include "embedded.h"

#define MAX_INCLUDES 64

typedef struct Hasher {
    struct AVSHA *sha;
    const char *root;
    struct {
        dev_t device;
        ino_t inode;
    } seen[MAX_INCLUDES];
    int seen_count;
    bool known;
} Hasher;

static void hash_text(Hasher *hasher, const char *text)
{
    av_sha_update(hasher->sha, (const uint8_t *)text, strlen(text) + 1);
}

static bool is_new_file(Hasher *hasher, const char *path)
{
    struct stat about;
    if (stat(path, &about) || !S_ISREG(about.st_mode))
        return false;
    for (int i = 0; i < hasher->seen_count; i++) {
        if (hasher->seen[i].device == about.st_dev && hasher->seen[i].inode == about.st_ino)
            return false;
    }
    if (hasher->seen_count == MAX_INCLUDES)
        return hasher->known = false;
    hasher->seen[hasher->seen_count].device = about.st_dev;
    hasher->seen[hasher->seen_count++].inode = about.st_ino;
    return true;
}

static int hash_source(Hasher *hasher, const char *text, const char *folder);

static int hash_header(Hasher *hasher, const char *folder, const char *name, int length)
{
    char path[PATH_MAX];
    snprintf(path, sizeof(path), "%s/%.*s", *name == '/' ? "" : folder, length, name);
    if (!is_new_file(hasher, path))
        return 0;
    Bytes header = {0};
    int status = bytes_read(&header, path);
    if (status >= 0)
        status = hash_source(hasher, header.data, av_dirname(path));
    bytes_free(&header);
    hasher->known &= status >= 0;
    return status == AVERROR(ENOMEM) ? status : 0;
}

/* Follows whatever looks like an #include, also in a comment or a branch not taken: too much does no harm. */
static int hash_source(Hasher *hasher, const char *text, const char *folder)
{
    hash_text(hasher, text);
    int status = 0;
    while (status >= 0 && (text = strchr(text, '#'))) {
        text += 1 + strspn(text + 1, " \t");
        if (!av_strstart(text, "include", &text))
            continue;
        text += strspn(text, " \t");
        if (*text != '"' && *text != '<') {
            hasher->known = false;
            break;
        }
        const int length = (int)strcspn(++text, "\">\n");
        if ((status = hash_header(hasher, folder, text, length)) >= 0)
            status = hash_header(hasher, hasher->root, text, length);
    }
    return status;
}

int cache_key(CacheKey *key, const Source *source, GpuTarget target)
{
    Hasher hasher = {.sha = av_sha_alloc(), .root = source->folder, .known = true};
    if (!hasher.sha)
        return AVERROR(ENOMEM);
    av_sha_init(hasher.sha, 8 * DIGEST_BYTES);

    /* Not NVRTC's version: loading it to ask would take longer than all the rest. */
    char setting[96];
    snprintf(setting, sizeof(setting), "%s %d %d %d", CUVF_VERSION, target.capability, target.driver, target.emulated);
    hash_text(&hasher, setting);
    for (const EmbeddedFile *header = kernel_headers; header->name; header++)
        hash_text(&hasher, header->text);
    for (const EmbeddedFile *header = emulator_headers; target.emulated && header->name; header++)
        hash_text(&hasher, header->text);
    const int status = hash_source(&hasher, source->text, source->folder);

    av_sha_final(hasher.sha, key->digest);
    av_free(hasher.sha);
    key->known = hasher.known;
    return status;
}
