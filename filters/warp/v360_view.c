/* From v360's options and the input's size to its mapping: faces, rotation, fields of view and the output's size. */
#include <string.h>

#include <libavutil/avstring.h>

#include "v360.h"

static bool has_kind(int kind)
{
    return projection_facts(kind)->size[0] > 0;
}

static int read_faces(const V360 *self, const V360End *end, Projection *projection)
{
    const bool is_input = end == &self->in;
    const char *prefix = is_input ? "in" : "out";
    if (!has_kind(end->kind))
        return FILTER_ERROR(self, "The %sput projection %d is not supported: name one, such as equirect.", prefix,
                            end->kind);
    projection->kind = end->kind;
    projection->as_stock = self->base.gpu.filter.as_stock;
    const char *fault = cube_lay_out(projection, end->face_order, end->face_turns, is_input);
    return fault ? FILTER_ERROR(self, "Bad %s_%s.", prefix, fault) : 0;
}

/* As with the twin, the angles are used up, unless reset_rot has each command start anew. */
static int add_rotation(V360 *self)
{
    static const char letters[] = "ypr";
    const char *order = self->angle_order ? self->angle_order : "";
    if (strspn(order, "yprYPR") < 3)
        return FILTER_ERROR(self, "Bad rorder '%s': give three of the letters y, p and r.", order);
    if (self->resets)
        self->rotation = matrix_identity();
    for (int i = 0; i < 3; i++) {
        const int which = (int)(strchr(letters, av_tolower(order[i])) - letters);
        self->rotation = matrix_product(self->rotation, sphere_turn(which, self->angles[which]));
    }
    if (self->resets <= 0) {
        memset(self->angles, 0, sizeof(self->angles));
        self->resets = 0;
    }
    return 0;
}

int v360_view_init(V360 *self)
{
    self->rotation = matrix_identity();
    int status = read_faces(self, &self->in, &self->sphere.in);
    if (status >= 0)
        status = read_faces(self, &self->out, &self->sphere.out);
    return status < 0 ? status : add_rotation(self);
}

/* As with the twin, a diagonal field of view overwrites the other two. */
static int set_view(V360 *self, V360End *end, const int size[2], Projection *projection)
{
    for (int axis = 0; axis < 2; axis++) {
        if (end->diagonal_fov > 0)
            end->fov[axis] = (float)projection_split_diagonal(end->kind, end->diagonal_fov, size, axis);
        const double fov = end->fov[axis] > 0 ? end->fov[axis] : projection_facts(end->kind)->fov[axis];
        if (!projection_set_fov(projection, axis, fov) && !projection->as_stock)
            return FILTER_ERROR(
                self, "The %sput's %s field of view is %g degrees%s: in this projection it must be under 180.",
                end == &self->in ? "in" : "out", axis ? "vertical" : "horizontal", fov,
                end->diagonal_fov > 0 ? ", from the diagonal one" : "");
    }
    projection->pad = end->pad;
    projection->pad_pixels = end->pad_pixels;
    return 0;
}

static int renew_curve(V360 *self)
{
    Sphere *sphere = &self->sphere;
    int status = set_view(self, &self->in, self->eye.in, &sphere->in);
    if (status < 0 || (status = set_view(self, &self->out, self->eye.out, &sphere->out)) < 0)
        return status;
    double signs[3];
    for (int i = 0; i < 3; i++)
        signs[i] = self->flips[i] ? -1 : 1;
    sphere->rotation = matrix_product(matrix_diagonal(signs), self->rotation);
    sphere->offsets[0] = self->offsets[0];
    sphere->offsets[1] = self->offsets[1];
    self->curve = sphere_curve(sphere, self->curve.revision + 1);
    return 0;
}

int v360_view_options_changed(Filter *filter)
{
    V360 *self = (V360 *)filter;
    const int status = add_rotation(self);
    return status < 0 || !self->eye.in[0] ? status : renew_curve(self);
}

/* Without w and h, it has about the input's detail. One of them is enough for a flat view. */
static int choose_size(const V360 *self, const int in[2], double out[2])
{
    const V360End *end = &self->out;
    const bool turns = self->sphere.input_is_transposed != self->sphere.output_is_transposed;
    const bool has_shape = end->kind == FLAT && end->fov[0] > 0 && end->fov[1] > 0 && end->diagonal_fov == 0;
    if (!self->size[0] != !self->size[1] && !has_shape)
        return FILTER_ERROR(self, "Give both w and h. One is enough only for output=flat with h_fov and v_fov.");
    for (int axis = 0; axis < 2; axis++) {
        const int from = axis ^ turns;
        if (self->size[axis])
            out[axis] = self->size[axis];
        else if (self->size[!axis])
            out[axis] = self->size[!axis] * fabs(tan(end->fov[axis] * M_PI / 360) / tan(end->fov[!axis] * M_PI / 360));
        else
            out[axis] =
                in[from] * projection_facts(end->kind)->size[from] / projection_facts(self->in.kind)->size[from];
    }
    return 0;
}

int v360_view_follow_size(V360 *self, const Video *in)
{
    const StockPlace *stock = self->base.gpu.filter.as_stock;
    const int eye[] = {in->width / eyes_along(&self->in, 0), in->height / eyes_along(&self->in, 1)};
    if (!eye[0] || !eye[1])
        return FILTER_ERROR(self, "An input of %dx%d has no room for two eyes: check in_stereo.", in->width,
                            in->height);
    if (!memcmp(eye, self->eye.in, sizeof(eye)))
        return 0;
    double size[2];
    const int status = choose_size(self, eye, size);
    for (int axis = 0; status >= 0 && axis < 2; axis++) {
        self->eye.in[axis] = eye[axis];
        self->eye.out[axis] = stock ? (axis ? stock->output.height : stock->output.width) / eyes_along(&self->out, axis)
                                    : (int)fmin(fmax(rint(size[axis]), 1), INT_MAX >> 1);
    }
    return status < 0 ? status : renew_curve(self);
}
