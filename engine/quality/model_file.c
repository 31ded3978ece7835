#include "model_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "engine/text/text_file.h"
#include "known_models.h"
#include "plugin/linkage.h"

#define MODEL_LIMIT_MIB 2
#define OUR_FOLDER "/cuvf/models"

int model_load_path(Model *model, const Filter *filter, const char *path)
{
    if (module_problem(MODULE_MODELS))
        return FILTER_ERROR(filter, "%s", module_problem(MODULE_MODELS));
    char *text = NULL;
    char problem[MODEL_PROBLEM_SIZE];
    int status = read_text_file(filter, path, MODEL_LIMIT_MIB, &text);
    if (status >= 0 && (status = model_parse(model, text, problem)) == AVERROR_INVALIDDATA)
        status = FILTER_ERROR(filter, "'%s' is not a usable VMAF model: %s.", path, problem);
    av_free(text);
    return status;
}

typedef struct Search {
    const char *version;
    char path[PATH_MAX];
} Search;

static bool is_in(Search *search, const char *folder, size_t length, const char *below)
{
    const int size = sizeof(search->path);
    return length &&
           snprintf(search->path, size, "%.*s%s/%s.json", (int)length, folder, below, search->version) < size &&
           !access(search->path, F_OK);
}

static bool is_in_any(Search *search, const char *folders, const char *below)
{
    for (const char *rest = folders; rest && *rest; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");
        if (is_in(search, rest, length, below))
            return true;
        rest += length;
    }
    return false;
}

/* The XDG rules count a relative path as none. */
static bool is_the_users(Search *search)
{
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data && data[0] == '/')
        return is_in(search, data, strlen(data), OUR_FOLDER);
    return home && is_in(search, home, strlen(home), "/.local/share" OUR_FOLDER);
}

/* Packages of libvmaf put theirs in share/model. */
static bool is_the_systems(Search *search)
{
    const char *folders = getenv("XDG_DATA_DIRS");
    folders = folders && folders[0] ? folders : "/usr/local/share:/usr/share";
    return is_in_any(search, folders, OUR_FOLDER) || is_in_any(search, folders, "/model");
}

static int refuse_missing(const Filter *filter, const char *version)
{
    const KnownModel *known = known_models;
    while (known->name && strcmp(known->name, version) != 0)
        known++;
    if (known->name)
        return FILTER_ERROR(
            filter, "The model %s is not installed. Run 'cuvf get-model %s', or put its folder in CUVF_MODEL_PATH.",
            version, version);
    const char *ending = strrchr(version, '.');
    if (ending && !av_strcasecmp(ending, ".json"))
        return FILTER_ERROR(filter, "version= takes a name without .json. Use version=%.*s, or name a file with path=.",
                            (int)FFMIN(ending - version, 80), version);
    if (av_strstart(version, "vmaf_float_", NULL) || av_strstart(version, "vmaf_b_", NULL))
        return FILTER_ERROR(
            filter, "Floating-point and bootstrapped models, such as %.80s, are not supported. Use vmaf_v0.6.1.",
            version);
    return FILTER_ERROR(
        filter, "There is no model %.80s. 'cuvf get-model' lists the known ones. Name a file of your own with path=.",
        version);
}

int model_load_version(Model *model, const Filter *filter, const char *version)
{
    if (!version[0] || strchr(version, '/'))
        return FILTER_ERROR(filter, "version='%.200s' is not a model's name. Name a file with path=.", version);
    Search search = {version};
    if (is_in_any(&search, getenv("CUVF_MODEL_PATH"), "") || is_the_users(&search) || is_the_systems(&search))
        return model_load_path(model, filter, search.path);
    return refuse_missing(filter, version);
}
