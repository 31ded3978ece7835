/* What cuvf says of itself, for cuvf.h. */
#include "cuvf.h"

#include "build_config.h"
#include "hwctx/device.h"
#include "kernels/lib/kernel.h"
#include "plugin/linkage.h"
#include "plugin/registry.h"

const char *cuvf_version(void)
{
    return CUVF_VERSION;
}

const char *cuvf_problem(void)
{
    return registry_problem();
}

void cuvf_print_info(FILE *out)
{
    const char *problem = registry_problem();
    fprintf(out, "cuvf: %s, built for libavfilter %d\n", CUVF_VERSION, LIBAVFILTER_VERSION_MAJOR);
    fprintf(out, "FFmpeg libraries: %s, %s%s\n", av_version_info(), problem ? "unfit: " : "self-check passed",
            problem ? problem : "");
    fprintf(out, "kernels: %s\n", gpu_kernel_targets);
    gpu_devices_print(out);
    static const struct {
        const char *filter;
        Module module;
    } users[] = {{"drawtext_cuvf", MODULE_DRAWTEXT},
                 {"subtitles_cuvf", MODULE_SUBTITLES},
                 {"ass_cuvf", MODULE_SUBTITLES},
                 {"libvmaf_cuvf", MODULE_MODELS},
                 {"onnx_cuvf", MODULE_ONNX}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(users); i++) {
        if (registry_find_quietly(users[i].filter) && module_problem(users[i].module))
            fprintf(out, "%s is off: %s\n", users[i].filter, module_problem(users[i].module));
    }
    fprintf(out, "filters:");
    for (size_t i = 0; registry_at(i); i++)
        fprintf(out, " %s", registry_at(i)->type->name);
    fprintf(out, "\n");
}
