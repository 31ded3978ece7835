#include "compiler.h"

#include <string.h>

#include <libavutil/error.h>
#include <libavutil/log.h>

#include "nvrtc.h"

#define MAX_MESSAGE_BYTES 8000

int compiler_report(const Source *source, bool compiled, const char *messages, void *log)
{
    int length = (int)strnlen(messages, MAX_MESSAGE_BYTES);
    while (length && messages[length - 1] == '\n')
        length--;
    if (!compiled)
        av_log(log, AV_LOG_ERROR, "Cannot compile %s:\n%.*s\n", source->path, length, messages);
    else if (length)
        av_log(log, AV_LOG_WARNING, "%.*s\n", length, messages);
    return compiled ? 0 : AVERROR_INVALIDDATA;
}

int compile_with_nvrtc(const Source *source, GpuTarget target, Bytes *image, void *log)
{
    NvrtcOutput output;
    /* A driver loads what any NVRTC up to its own major version makes. */
    const NvrtcOutcome outcome = nvrtc_compile(source, target.capability, target.driver, &output);
    int status = outcome == NVRTC_ABSENT ? AVERROR(ENOSYS) : AVERROR_EXTERNAL;
    if (outcome == NVRTC_ABSENT && *output.known)
        av_log(log, AV_LOG_ERROR,
               "Compiling %s needs NVRTC for sm_%d, and the one found knows only %s. Name an older one in CUVF_NVRTC, "
               "or give a .ptx, .cubin or .fatbin from nvcc.\n",
               source->path, target.capability, output.known);
    else if (outcome == NVRTC_ABSENT && nvrtc_chosen_path())
        av_log(log, AV_LOG_ERROR,
               "Compiling %s needs NVRTC, and CUVF_NVRTC=%s does not load as a libnvrtc.so of CUDA 11.2 or later.\n",
               source->path, nvrtc_chosen_path());
    else if (outcome == NVRTC_ABSENT)
        av_log(log, AV_LOG_ERROR,
               "Compiling %s needs NVRTC (libnvrtc.so) for sm_%d, from CUDA 11.2 to %d. Install it or name it in "
               "CUVF_NVRTC, or give a .ptx, .cubin or .fatbin from nvcc.\n",
               source->path, target.capability, target.driver);
    else if (outcome == NVRTC_FAILED)
        av_log(log, AV_LOG_ERROR, "NVRTC failed on %s without saying why.\n", source->path);
    else if ((status = compiler_report(source, outcome == NVRTC_COMPILED, output.messages, log)) >= 0 &&
             (status = bytes_allocate(image, output.image_size)) >= 0)
        memcpy(image->data, output.image, output.image_size);
    nvrtc_output_free(&output);
    return status;
}
