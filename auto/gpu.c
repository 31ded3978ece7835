#include "gpu.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>

#include "hwctx/abilities.h"
#include "plugin/tool.h"
#include "plugin/tool_inputs.h"

#define NO_CHOICE (-1)
#define SEVERAL_CHOICES (-2)

DECLARE_GPU_KERNEL(move);

/* The number that the command's -gpu options give. */
static int chosen_for_encoders(void)
{
    int chosen = NO_CHOICE;
    for (char *const *argument = tool_arguments(); *argument && argument[1]; argument++) {
        if (!is_tool_option(*argument, "gpu"))
            continue;
        const int own = av_isdigit(*argument[1]) ? (int)strtol(argument[1], NULL, 10) : SEVERAL_CHOICES;
        chosen = chosen == NO_CHOICE || chosen == own ? own : SEVERAL_CHOICES;
    }
    return chosen;
}

/* One without -gpu would take another GPU than the rest. */
static bool every_encoder_has_a_choice(void)
{
    int unchosen = 0;
    for (char *const *argument = tool_arguments(); *argument; argument++)
        unchosen += !!strstr(*argument, "_nvenc") - is_tool_option(*argument, "gpu");
    return unchosen <= 0;
}

static const char *option_value(const char *name)
{
    const char *value = NULL;
    for (char *const *argument = tool_arguments(); *argument && argument[1]; argument++)
        value = is_tool_option(*argument, name) ? argument[1] : value;
    return value;
}

/* That which -filter_hw_device names, else the last that the tool made, or NULL. */
static AVBufferRef *tool_filter_device(void)
{
    const char *wanted = option_value("filter_hw_device");
    int index = 0;
    for (char *const *argument = tool_arguments(); wanted && *argument && argument[1]; argument++) {
        const char *rest;
        if (!is_tool_option(*argument, "init_hw_device") || !av_strstart(argument[1], "cuda", &rest))
            continue;
        if (*rest == '=' && av_strstart(rest + 1, wanted, &rest) && strchr(":,@", *rest))
            return tool_cuda_device(index);
        index++;
    }
    for (index = 0; tool_cuda_device(index + 1); index++)
        continue;
    return tool_cuda_device(index);
}

static pthread_t starter;
static atomic_bool is_starting;
static pthread_once_t own_device_tried = PTHREAD_ONCE_INIT;
static AVBufferRef *own_device;
static GpuProblem own_problem = {"Out of memory."};

static void try_own_device(void)
{
    const int chosen = chosen_for_encoders();
    gpu_device_try_default(&own_device, chosen >= 0 && chosen < gpu_count(&(bool){0}) ? chosen : 0, &own_problem);
}

/* Where the tool makes a device, only the driver is started. */
static void *start_in_background(void *unused)
{
    if (tool_has_option("hwaccel,init_hw_device"))
        driver_problem();
    else
        pthread_once(&own_device_tried, try_own_device);
    return unused;
}

static void wait_for_start(void *unused)
{
    (void)unused;
    if (atomic_exchange(&is_starting, false))
        pthread_join(starter, NULL);
}

/* glibc's hook for C++'s thread_local objects, which exit() runs before any handler from atexit(). */
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *address_in_library);

void auto_gpu_start(void)
{
    static atomic_flag begun = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&begun) || pthread_create(&starter, NULL, start_in_background, NULL))
        return;
    is_starting = true;
    /* The tool may end while the driver is starting. The driver hangs if its own exit handlers run then, and they are
     * registered later than one of ours could be, so they would come first. */
    __cxa_thread_atexit_impl(wait_for_start, NULL, &starter);
}

static AVBufferRef *give_up(const char *problem)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&warned))
        av_log(NULL, AV_LOG_WARNING, "cuvf --auto: everything stays on the CPU. %s\n", problem);
    return NULL;
}

AVBufferRef *auto_gpu(AVBufferRef *preferred, size_t bytes)
{
    wait_for_start(NULL);
    if (driver_problem())
        return give_up(driver_problem());
    AVBufferRef *device = preferred ? preferred : tool_filter_device();
    if (!device && (pthread_once(&own_device_tried, try_own_device) || !(device = own_device)))
        return give_up(own_problem.text);
    GpuProblem problem;
    return gpu_can_work(device, &GPU_KERNEL(move), bytes, &problem) ? device : give_up(problem.text);
}

/* The tool gives an encoder its only CUDA device, if it has just one. Otherwise NVENC goes by -gpu, or takes the first
 * GPU that has all that it needs. */
bool encoder_shares_gpu(const AVBufferRef *device)
{
    bool all_alike;
    if (!running_in_tool() || (gpu_count(&all_alike) == 1 && chosen_for_encoders() == NO_CHOICE))
        return true;
    const int ordinal = gpu_device_ordinal(device, NULL);
    if (tool_cuda_device(0) && !tool_cuda_device(1))
        return ordinal == gpu_device_ordinal(tool_cuda_device(0), NULL);
    if (chosen_for_encoders() != NO_CHOICE)
        return ordinal == chosen_for_encoders() && (ordinal == 0 || every_encoder_has_a_choice());
    return ordinal == 0 && all_alike && gpu_can_encode(device);
}
