/* Numbers have decimal points, whatever the program's locale. */
#include <string.h>

#include "cuvf.h"
#include "tests/support/decimal_commas.h"
#include "tests/support/graph.h"

static AVFrame *grey(int level)
{
    return flat_frame("yuv420p", 16, 16, level, 128, 128);
}

TEST(defaults_options_and_expressions_are_read)
{
    use_decimal_commas();
    CHECK_FRAMES(filtered("eq_cuvf", grey(100)), grey(100), 0);
    CHECK_EQUAL(filtered("scale_cuvf=w=iw*0.75", grey(100))->width, 12);
    /* With decimal commas, "4,8" is one number. */
    CHECK_EQUAL(filtered("scale_cuvf=w='max(4,8)'", grey(100))->width, 8);
    CHECK_FRAMES(filtered("gblur_cuvf=sigma=1.5:enable='lt(t,0.5)'", grey(100)), grey(100), 0);
}

TEST(commands_are_read)
{
    use_decimal_commas();
    AVFrame *frame = grey(100);
    Graph *graph = opened_graph("scale_cuvf", &frame);
    CHECK_OK(graph_command(graph, "scale_cuvf", "w", "iw*0.25"));
    CHECK_EQUAL(next_output(graph, frame)->width, 4);
}

TEST(metadata_logs_and_files_are_written)
{
    use_decimal_commas();
    const char *path = temporary_file("stats", "", 0);
    AVFrame *inputs[] = {grey(100), grey(110)};
    Graph *graph = opened_graph(text("psnr_cuvf=stats_file=%s", path), inputs);
    outputs_for(graph, inputs, 0, 1);
    graph_close(graph);
    /* 10 log10(255^2 / 10^2) */
    CHECK(logged("PSNR y:28.130804 "));
    CHECK(strstr(file_text(path), "mse_y:100.00 "));

    AVFrame *frames[] = {grey(100), grey(16), grey(16)};
    const Frames *outputs = filtered_frames("blackdetect_cuvf=d=0", frames, 1, 3);
    const AVDictionaryEntry *start = av_dict_get(outputs->at[1]->metadata, "lavfi.black_start", NULL, 0);
    CHECK(start && !strcmp(start->value, "0.04"));
}

TEST(errors_are_written)
{
    use_decimal_commas();
    CHECK_REFUSED("tonemap_cuvf=hable:param=0.5", grey(100), "param=0.5 does not fit");
}

TEST(the_program_keeps_its_locale)
{
    use_decimal_commas();
    filtered("eq_cuvf", grey(100));
    CHECK(!strcmp(text("%.1f", 0.5), "0,5"));
}

static int note_number(void *state, const CuvfShape *input, CuvfShape *output)
{
    (void)state, (void)input, (void)output;
    av_log(NULL, AV_LOG_INFO, "Half is %.1f.\n", 0.5);
    return AVERROR(ENOSYS);
}

static int never_runs(void *state, const AVFrame *input, AVFrame *output, CuvfStream stream)
{
    (void)state, (void)input, (void)output, (void)stream;
    return AVERROR_BUG;
}

TEST(the_programs_own_filter_keeps_its_locale)
{
    use_decimal_commas();
    CHECK_OK(cuvf_filter_register(&(CuvfFilterType){
        .struct_size = sizeof(CuvfFilterType), .name = "half", .configure = note_number, .process = never_runs}));
    CHECK_REFUSED("half", grey(100), "Half is 0,5.");
}
