#include "example.h"

#include <fnmatch.h>

#include "check.h"

static const Example *examples[256];

void add_example(const Example *example)
{
    static int count;
    const char *pattern = getenv("CUVF_TEST_FILTER");
    if (!pattern || !fnmatch(pattern, example->filter, FNM_EXTMATCH))
        examples[count++] = example;
}

const Example *const *example_list(void)
{
    return examples;
}

static const char *filter_text(const Example *example)
{
    const char *arguments = example->make_arguments ? example->make_arguments() : example->arguments;
    if (!arguments)
        return example->filter;
    const char *mark = strstr(arguments, "%s");
    return mark ? text("%s=%.*s%s%s", example->filter, (int)(mark - arguments), arguments, source_path("."), mark + 2)
                : text("%s=%s", example->filter, arguments);
}

const char *example_graph(const Example *example)
{
    return text("%s%s", example->before ? example->before : "", filter_text(example));
}

int example_inputs(const Example *example)
{
    return FFMAX(example->inputs, 1);
}
