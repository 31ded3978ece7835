#include "tool_inputs.h"

#include <stdatomic.h>
#include <string.h>

#include <libavutil/hwcontext.h>

#include "stock.h"
#include "tool.h"

#define MAX_FILES 1024
#define MAX_DEVICES 64

/* The tool opens them one after another, and closes none while a graph exists. */
static const AVFormatContext *files[MAX_FILES];
static AVBufferRef *devices[MAX_DEVICES];
static atomic_int file_count, device_count;
static InputWatcher *input_watcher;

void tool_watch_inputs(InputWatcher *watcher)
{
    input_watcher = watcher;
}

INTERPOSED int avformat_open_input(AVFormatContext **ps, const char *url, const AVInputFormat *fmt,
                                   AVDictionary **options)
{
    __typeof__(avformat_open_input) *original;
    *(void **)&original = stock_function("avformat_open_input");
    const bool counts = is_called_by_tool(__builtin_return_address(0)) && file_count < MAX_FILES;
    if (counts && input_watcher)
        input_watcher(file_count, url, NULL);
    const int status = original ? original(ps, url, fmt, options) : AVERROR(ENOSYS);
    if (status < 0 || !counts)
        return status;
    files[file_count] = *ps;
    file_count++;
    if (input_watcher)
        input_watcher(file_count - 1, url, *ps);
    return status;
}

INTERPOSED int av_hwdevice_ctx_create(AVBufferRef **device_ctx, enum AVHWDeviceType type, const char *device,
                                      AVDictionary *opts, int flags)
{
    __typeof__(av_hwdevice_ctx_create) *original;
    *(void **)&original = stock_function("av_hwdevice_ctx_create");
    const int status = original ? original(device_ctx, type, device, opts, flags) : AVERROR(ENOSYS);
    if (status >= 0 && type == AV_HWDEVICE_TYPE_CUDA && is_called_by_tool(__builtin_return_address(0)) &&
        device_count < MAX_DEVICES) {
        devices[device_count] = *device_ctx;
        device_count++;
    }
    return status;
}

const AVFormatContext *tool_input(int index)
{
    return index < file_count ? files[index] : NULL;
}

AVBufferRef *tool_cuda_device(int index)
{
    return index < device_count ? devices[index] : NULL;
}

const AVStream *stream_behind(const AVFilterContext *source, int *file)
{
    static const char marker[] = " input from stream ";
    const char *numbers = source->name ? strstr(source->name, marker) : NULL;
    if (!numbers)
        return NULL;
    char *end;
    const unsigned long input = strtoul(numbers + strlen(marker), &end, 10);
    if (*end != ':' || input >= (unsigned long)file_count)
        return NULL;
    if (file)
        *file = (int)input;
    const unsigned long index = strtoul(end + 1, &end, 10);
    return !*end && index < files[input]->nb_streams ? files[input]->streams[index] : NULL;
}

bool tool_input_has(int index, bool (*matches)(const char *argument))
{
    bool found = false;
    for (char *const *argument = tool_arguments(); *argument && index >= 0; argument++) {
        found |= !index && matches(*argument);
        index -= !strcmp(*argument, "-i");
    }
    return found;
}
