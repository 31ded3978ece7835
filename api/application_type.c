#include "application_type.h"

#include <limits.h>
#include <string.h>

#include <libavutil/mem.h>

#include "application_filter.h"
#include "engine/options.h"
#include "plugin/registry.h"
#include "public.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define MAX_NAME_LENGTH 64
#define MAX_STATE_SIZE (1 << 30)

static const AVOption for_one[] = {COMMON_OPTIONS};
static const AVOption for_several[] = {SYNC_OPTIONS, COMMON_OPTIONS};

/* What the type asks for that brings an option of this name, or NULL. Programs for 0.1.0 ask for neither, and may have
 * a `priority` of their own. */
static const char *feature_with_option(const CuvfFilterType *type, const char *name)
{
    static const AVOption for_pairing[] = {SYNC_OPTIONS, {0}};
    for (const AVOption *option = for_pairing; type->inputs > 1 && option->name; option++) {
        if (option->type != AV_OPT_TYPE_CONST && !strcmp(option->name, name))
            return "several inputs";
    }
    return type->flags & CUVF_FILTER_TAKES_ENABLE && !strcmp(name, "enable") ? "CUVF_FILTER_TAKES_ENABLE" : NULL;
}

/* Returns the number of options, or an AVERROR. */
static int check_type(const CuvfFilterType *type, const char *origin)
{
    const size_t length = type->name ? strlen(type->name) : 0;
    if (!length || length > MAX_NAME_LENGTH || strspn(type->name, NAME_CHARACTERS) != length)
        return PUBLIC_ERROR("%sA filter's name must be 1 to %d letters, digits and underscores, unlike '%.80s'.",
                            origin, MAX_NAME_LENGTH, length ? type->name : "");
    if (!type->process == !type->process_turn)
        return PUBLIC_ERROR("%sThe filter %s needs a process callback or a process_turn, and not both.", origin,
                            type->name);
    if (type->state_size > MAX_STATE_SIZE)
        return PUBLIC_ERROR("%sThe filter %s may have a state of at most 1 GiB.", origin, type->name);
    if (type->inputs < 0 || type->inputs > (type->process_turn ? FILTER_MAX_INPUTS : 1))
        return PUBLIC_ERROR("%sThe filter %s cannot have %d inputs: process takes 1, and process_turn up to %d.",
                            origin, type->name, type->inputs, FILTER_MAX_INPUTS);
    if (type->flags & ~(unsigned)CUVF_FILTER_TAKES_ENABLE)
        return PUBLIC_ERROR("%sThe filter %s has flags that cuvf %s does not know. Update cuvf.", origin, type->name,
                            cuvf_version());
    int count = 0;
    for (const AVOption *option = type->options; option && option->name; option++, count++) {
        if (option->type != AV_OPT_TYPE_CONST && (size_t)option->offset >= type->state_size)
            return PUBLIC_ERROR("%sThe option %s of %s lies outside the state: set state_size.", origin, option->name,
                                type->name);
        const char *feature = option->type == AV_OPT_TYPE_CONST ? NULL : feature_with_option(type, option->name);
        if (feature)
            return PUBLIC_ERROR("%sThe option %s of %s is built into a filter with %s: rename yours.", origin,
                                option->name, type->name, feature);
    }
    return count;
}

static ApplicationType *new_type(const CuvfFilterType *given, int option_count)
{
    const bool has_several = given->inputs > 1;
    ApplicationType *made = av_mallocz(sizeof(*made) + option_count * sizeof(AVOption) + sizeof(for_several));
    if (!made)
        return NULL;
    for (int i = 0; i < option_count; i++) {
        AVOption *option = &made->options[i];
        *option = given->options[i];
        option->flags |= OPTION_FLAGS;
        option->offset += option->type == AV_OPT_TYPE_CONST ? 0 : (int)offsetof(ApplicationFilter, state);
    }
    memcpy(made->options + option_count, has_several ? for_several : for_one,
           has_several ? sizeof(for_several) : sizeof(for_one));
    made->given = *given;
    made->given.inputs = FFMAX(given->inputs, 1);
    made->type = application_filter;
    made->type.pairing = has_several ? &pairing_to_first : NULL;

    FilterType *type = &made->type.type;
    type->name = given->name;
    type->description = given->description ? given->description : "";
    type->options = made->options;
    type->size = sizeof(ApplicationFilter) + given->state_size;
    type->flags |= has_several ? FILTER_DYNAMIC_INPUTS : 0;
    type->flags |= given->flags & CUVF_FILTER_TAKES_ENABLE ? FILTER_TIMELINE : 0;
    return made;
}

static int add_type(const CuvfFilterType *type, const char *origin, const char *problem)
{
    /* With any other size that is wrong, the name may not be a pointer. */
    const bool has_name = type && !type->struct_size && type->name;
    char owner[PATH_MAX + 128];
    snprintf(owner, sizeof(owner), has_name ? "%sCannot add the filter %.80s. " : "%s", origin,
             has_name ? type->name : "");
    CuvfFilterType given;
    int status = PUBLIC_STRUCT_READ_FOR(owner, &given, type, CuvfFilterType, close);
    if (status < 0 || (status = check_type(&given, origin)) < 0)
        return status;
    ApplicationType *made = new_type(&given, status);
    if (!made)
        return AVERROR(ENOMEM);
    if ((status = problem ? AVERROR(ENOSYS) : registry_add(&made->type.type)) < 0) {
        const char *reason = status == AVERROR(EEXIST)   ? "its name is taken."
                             : status == AVERROR(ENOSPC) ? "there are too many filters."
                                                         : registry_problem();
        av_log(NULL, AV_LOG_ERROR, "cuvf: %sCannot add the filter %s: %s\n", origin, given.name, reason);
        av_free(made);
    }
    return status;
}

int application_type_add(const CuvfFilterType *type, const char *origin)
{
    return add_type(type, origin, NULL);
}

int cuvf_filter_register(const CuvfFilterType *type)
{
    return add_type(type, "", registry_problem());
}
