#include "summary.h"

#include <libavutil/avstring.h>
#include <libavutil/bprint.h>

void summary_log(const Candidate *candidates, int count)
{
    AVBPrint lists[2];
    for (int i = 0; i < 2; i++)
        av_bprint_init(&lists[i], 0, AV_BPRINT_SIZE_UNLIMITED);
    for (const Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        AVBPrint *list = &lists[!candidate_moves(candidate)];
        if (candidate_only_uploads(candidate))
            continue;
        av_bprintf(list, "%s%s%s", list->len ? ", " : "", candidate->swap.name, candidate_moves(candidate) ? "" : " (");
        for (const char *next = candidate->swap.reason; *next; next++)
            av_bprint_chars(list, (char)(*next == '(' ? '[' : *next == ')' ? ']' : av_isspace(*next) ? ' ' : *next), 1);
        av_bprint_chars(list, ')', !candidate_moves(candidate));
    }
    if (lists[0].len || lists[1].len)
        av_log(NULL, AV_LOG_INFO, "cuvf --auto: moved to the GPU: %s. Left on the CPU: %s.\n",
               lists[0].len ? lists[0].str : "nothing", lists[1].len ? lists[1].str : "nothing");
    for (int i = 0; i < 2; i++)
        av_bprint_finalize(&lists[i], NULL);
}
