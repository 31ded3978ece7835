/* 3x3 matrices, and those between YUV and RGB and between sets of primaries. */
#pragma once

#include <stdbool.h>

#include <libavutil/pixfmt.h>

typedef enum Adaptation { ADAPT_BRADFORD, ADAPT_VON_KRIES, ADAPT_NONE } Adaptation;

typedef struct Matrix {
    double at[3][3];
} Matrix;

Matrix matrix_identity(void);
Matrix matrix_product(Matrix left, Matrix right);
Matrix matrix_inverse(Matrix matrix);
Matrix matrix_diagonal(const double values[3]);
Matrix matrix_scaled(Matrix matrix, double gain);
void matrix_apply(const Matrix *matrix, const double in[3], double out[3]);

/* From R'G'B' to luma of 0 to 1 and chroma of -0.5 to 0.5. False for a tag that names no plain matrix, such as ICtCp.
 */
bool matrix_from_rgb(enum AVColorSpace tag, Matrix *matrix);

/* From the components of one tag to those of another, through R'G'B'. It logs why if that is not possible. */
int matrix_between(enum AVColorSpace from, enum AVColorSpace to, Matrix *matrix, void *log);

/* From linear RGB to XYZ, adapted to D65; the middle row weighs luminance. False for unknown primaries. */
bool matrix_to_xyz(enum AVColorPrimaries primaries, Matrix *matrix);

/* From linear RGB to linear RGB. Both must be known primaries. */
Matrix matrix_between_primaries(enum AVColorPrimaries from, enum AVColorPrimaries to, Adaptation adaptation);

/* BT.2100's two matrices of ICtCp: from linear BT.2020 to LMS, and from PQ-coded L'M'S' to ICtCp. */
Matrix matrix_to_lms(void);
Matrix matrix_to_ictcp(void);
