#include "written_files.h"

#include <pthread.h>
#include <sys/stat.h>

#include <libavutil/dict.h>

#include "plugin/tool.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static AVDictionary *paths;

void remember_written(const char *path)
{
    struct stat about;
    if (!running_in_tool() || stat(path, &about) || !S_ISREG(about.st_mode))
        return;
    pthread_mutex_lock(&lock);
    av_dict_set(&paths, path, "", AV_DICT_MATCH_CASE);
    pthread_mutex_unlock(&lock);
}

bool was_written(const char *path)
{
    pthread_mutex_lock(&lock);
    const bool found = av_dict_get(paths, path, NULL, AV_DICT_MATCH_CASE);
    pthread_mutex_unlock(&lock);
    return found;
}

void warn_if_replacing(const Filter *filter, const char *path)
{
    if (was_written(path))
        av_log(filter->log, AV_LOG_WARNING,
               "Replacing this job's earlier scores in '%s'. If a stream changed, put -reinit_filter 0 before each -i. "
               "If two filters share the file, give each its own.\n",
               path);
}
