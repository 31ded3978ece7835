#include "colour_steps.h"

#include <math.h>
#include <string.h>

#include <libavutil/pixdesc.h>

#include "filters/maths/curve_table.h"
#include "filters/maths/matrix.h"
#include "filters/maths/transfer.h"

_Static_assert(COLOUR_MAX_OPS >= 2 * PASS_MAX_STEPS, "a step makes up to two operations");

static ColourOp *add_op(ColourProgram *program, enum ColourOpKind kind)
{
    ColourOp *op = &program->ops[program->op_count++];
    *op = (ColourOp){.kind = kind};
    return op;
}

/* Gives a table to the operation added last. */
static int attach_table(ColourProgram *program, GpuStream *stream, const void *data, size_t size)
{
    GpuBuffer *table = &program->tables[program->op_count - 1];
    const int status = gpu_buffer_write(stream, table, data, size);
    program->ops[program->op_count - 1].table = table->address;
    return status;
}

static int to_xyz(enum AVColorPrimaries primaries, Matrix *matrix, void *log)
{
    if (matrix_to_xyz(primaries, matrix))
        return 0;
    const char *name = av_color_primaries_name(primaries);
    av_log(log, AV_LOG_ERROR, "Cannot convert the primaries '%s'. If the tag is wrong, correct it with setparams.\n",
           name ? name : "invalid");
    return AVERROR(EINVAL);
}

/* Adds an operation that takes the weights of luminance and one more value. */
static int add_luma_op(ColourProgram *program, enum ColourOpKind kind, enum AVColorPrimaries primaries, double value,
                       void *log)
{
    Matrix matrix;
    const int status = to_xyz(primaries, &matrix, log);
    if (status < 0)
        return status;
    ColourOp *op = add_op(program, kind);
    for (int i = 0; i < 3; i++)
        op->values[i] = (float)matrix.at[1][i];
    op->values[3] = (float)value;
    return 0;
}

static double light_of_signal(const void *context, double signal)
{
    const ColourStep *step = context;
    const double light = transfer_to_light(step->transfer, signal);
    if (step->transfer == AVCOL_TRC_SMPTE2084)
        return light * PQ_PEAK_NITS / step->level;
    /* The system gamma raises this factor too. */
    if (step->transfer == AVCOL_TRC_ARIB_STD_B67)
        return light * pow(HLG_PEAK_NITS / step->level, 1 / HLG_SYSTEM_GAMMA);
    return light;
}

static int add_to_light(ColourProgram *program, GpuStream *stream, const ColourStep *step)
{
    CurvePiece pieces[EVEN_CURVE_PIECES];
    tabulate_evenly(light_of_signal, step, pieces);
    add_op(program, COLOUR_OP_CURVE);
    const int status = attach_table(program, stream, pieces, sizeof(pieces));
    if (status < 0 || step->transfer != AVCOL_TRC_ARIB_STD_B67)
        return status;
    return add_luma_op(program, COLOUR_OP_LUMA_GAIN, step->primaries, HLG_SYSTEM_GAMMA - 1, stream->log);
}

static int add_primaries(ColourProgram *program, const ColourStep *step, void *log)
{
    Matrix from;
    Matrix to;
    int status = to_xyz(step->primaries, &from, log);
    if (status < 0 || (status = to_xyz(step->target, &to, log)) < 0)
        return status;
    const Matrix matrix = matrix_product(matrix_inverse(to), from);
    ColourOp *op = add_op(program, COLOUR_OP_MATRIX);
    for (int i = 0; i < 9; i++)
        op->values[i] = (float)matrix.at[i / 3][i % 3];
    return add_luma_op(program, COLOUR_OP_INTO_GAMUT, step->target, 0, log);
}

/* The table spans all the light that PQ can code in any primaries, and has a joint at the curve's peak. */
static double table_ceiling(const ToneCurve *curve)
{
    return curve->peak * exp2(ceil(log2(2 * PQ_PEAK_NITS / (curve->white_nits * curve->peak))));
}

static double gain_at(const void *context, double fraction)
{
    const ToneCurve *curve = context;
    const double light = fmax(fraction, 1.0 / (1 << OCTAVE_CURVE_OCTAVES)) * table_ceiling(curve);
    return tone_curve_apply(curve, light) / light;
}

static int add_tone(ColourProgram *program, GpuStream *stream, const ToneCurve *curve)
{
    CurvePiece pieces[OCTAVE_CURVE_PIECES];
    tabulate_by_octaves(gain_at, curve, pieces);
    add_op(program, COLOUR_OP_TONE)->values[0] = (float)(1 / table_ceiling(curve));
    return attach_table(program, stream, pieces, sizeof(pieces));
}

static void add_from_light(ColourProgram *program, enum AVColorTransferCharacteristic transfer)
{
    const PowerCurve curve = sdr_curve(transfer);
    const double values[] = {1 / curve.gamma, 1 + curve.offset, -curve.offset, curve.knee, curve.slope};
    ColourOp *op = add_op(program, curve.knee > 0 ? COLOUR_OP_POWER_TOE : COLOUR_OP_POWER);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(values); i++)
        op->values[i] = (float)values[i];
}

static int add_step(ColourProgram *program, GpuStream *stream, const ColourStep *step)
{
    switch (step->kind) {
    case STEP_TO_LIGHT:
        return add_to_light(program, stream, step);
    case STEP_PRIMARIES:
        return add_primaries(program, step, stream->log);
    case STEP_DESATURATE:
        return add_luma_op(program, COLOUR_OP_DESATURATE, step->primaries, step->level, stream->log);
    case STEP_TONE:
        return add_tone(program, stream, &step->curve);
    case STEP_FROM_LIGHT:
        add_from_light(program, step->transfer);
        break;
    }
    return 0;
}

int colour_program_update(ColourProgram *program, GpuStream *stream, const ColourSteps *steps)
{
    if (program->source.count == steps->count &&
        !memcmp(program->source.at, steps->at, steps->count * sizeof(*steps->at)))
        return 0;
    int status = 0;
    program->op_count = 0;
    for (int i = 0; status >= 0 && i < steps->count; i++)
        status = add_step(program, stream, &steps->at[i]);
    program->source = *steps;
    if (status < 0)
        program->source.count = -1;
    return status;
}

void colour_program_free(ColourProgram *program, GpuStream *stream)
{
    for (int i = 0; i < COLOUR_MAX_OPS; i++)
        gpu_buffer_free(stream, &program->tables[i]);
    *program = (ColourProgram){0};
}
