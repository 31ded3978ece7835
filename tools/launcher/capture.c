#include "capture.h"
#include "refusal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define FAIL(output, ...) (snprintf((output)->problem, sizeof((output)->problem), __VA_ARGS__), false)

static _Noreturn void become(char *const *command, int input, int output, int errors)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0)
        execvp(command[0], command);
    dprintf(errors, "cannot run %s (%s). Install it", command[0], strerror(errno));
    _exit(EXIT_CANNOT_RUN);
}

static bool explain(const char *program, int errors, Capture *output)
{
    char *line = output->problem;
    const ssize_t count = pread(errors, line, sizeof(output->problem) - 1, 0);
    line[count > 0 ? count : 0] = '\0';
    size_t length = strcspn(line, "\r\n");
    length -= length && line[length - 1] == '.';
    line[length] = '\0';
    return length ? false : FAIL(output, "%s failed", program);
}

static bool run(char *const *command, int input, int errors, Capture *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return FAIL(output, "cannot run %s: %s", command[0], strerror(errno));
    /* If a parent left this ignored, there would be no status to wait for. */
    signal(SIGCHLD, SIG_DFL);
    const pid_t child = fork();
    const int fork_error = errno;
    if (!child)
        become(command, input, ends[1], errors);
    close(ends[1]);
    ssize_t count;
    while (output->size < output->capacity &&
           (count = read(ends[0], output->bytes + output->size, output->capacity - output->size)) > 0)
        output->size += count;
    close(ends[0]);
    if (child < 0)
        return FAIL(output, "cannot run %s: %s", command[0], strerror(fork_error));

    const bool is_full = output->size == output->capacity;
    if (is_full)
        kill(child, SIGKILL);
    int status;
    const bool succeeded = waitpid(child, &status, 0) == child && !status;
    if (is_full)
        return FAIL(output, "%s gave more than the %zu bytes that are allowed", command[0], output->capacity - 1);
    return succeeded || explain(command[0], errors, output);
}

bool capture(char *const *command, const Capture *input, Capture *output)
{
    const int given = memfd_create("input", MFD_CLOEXEC);
    const int errors = memfd_create("errors", MFD_CLOEXEC);
    const bool is_ready =
        given >= 0 && errors >= 0 && (!input || pwrite(given, input->bytes, input->size, 0) == (ssize_t)input->size);
    const bool succeeded =
        is_ready ? run(command, given, errors, output) : FAIL(output, "cannot run %s: %s", command[0], strerror(errno));
    if (given >= 0)
        close(given);
    if (errors >= 0)
        close(errors);
    return succeeded;
}

int run_to_end(char *const *command, int output, int errors)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    fflush(stdout);
    pid_t child;
    int status;
    const bool ended = !posix_spawn(&child, command[0], &actions, NULL, command, environ) &&
                       waitpid(child, &status, 0) == child && WIFEXITED(status);
    posix_spawn_file_actions_destroy(&actions);
    return ended ? WEXITSTATUS(status) : -1;
}
