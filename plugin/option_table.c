#include "option_table.h"

#include <string.h>

#include <libavutil/mem.h>

static const AVOption *next_positional(const AVOption *option, int past_offset)
{
    while (option && option->name && (option->type == AV_OPT_TYPE_CONST || option->offset == past_offset))
        option++;
    return option && option->name ? option : NULL;
}

int split_arguments(const char *arguments, const AVOption *options, AVDictionary **entries, const char **unread)
{
    const AVOption *positional = next_positional(options, -1);
    int status = 0;
    for (const char *rest = arguments; status >= 0 && rest && *rest; rest += *rest != '\0') {
        char *key = NULL;
        char *value = NULL;
        status = av_opt_get_key_value(&rest, "=", ":", positional ? AV_OPT_FLAG_IMPLICIT_KEY : 0, &key, &value);
        if (status >= 0)
            status = av_dict_set(entries, key || !positional ? key : positional->name, value, AV_DICT_MULTIKEY);
        else if (unread)
            *unread = rest;
        positional = key || !positional ? NULL : next_positional(positional, positional->offset);
        av_free(key);
        av_free(value);
    }
    return status;
}

const AVOption *find_option(const AVOption *options, const char *name, bool is_choice)
{
    for (const AVOption *option = options; option && option->name; option++) {
        if ((option->type == AV_OPT_TYPE_CONST) == is_choice && !strcmp(option->name, name))
            return option;
    }
    return NULL;
}
