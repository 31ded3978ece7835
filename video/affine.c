#include "affine.h"

#include <math.h>

Affine affine_of(Matrix matrix)
{
    Affine map = {0};
    for (int i = 0; i < 9; i++)
        map.at[i / 3][i % 3] = matrix.at[i / 3][i % 3];
    return map;
}

Affine affine_scaling(double gain, double offset)
{
    return (Affine){{{gain, 0, 0, offset}, {0, gain, 0, offset}, {0, 0, gain, offset}}};
}

Affine affine_then(Affine first, Affine second)
{
    Affine map;
    for (int row = 0; row < 3; row++) {
        const double *weights = second.at[row];
        for (int i = 0; i < 4; i++)
            map.at[row][i] = weights[0] * first.at[0][i] + weights[1] * first.at[1][i] + weights[2] * first.at[2][i];
        map.at[row][3] += weights[3];
    }
    return map;
}

Affine affine_inverse(Affine map)
{
    Matrix matrix;
    Affine back = affine_scaling(1, 0);
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3; i++)
            matrix.at[row][i] = map.at[row][i];
        back.at[row][3] = -map.at[row][3];
    }
    return affine_then(back, affine_of(matrix_inverse(matrix)));
}

void affine_store(Affine map, float rows[3][4])
{
    for (int i = 0; i < 12; i++)
        rows[i / 4][i % 4] = (float)map.at[i / 4][i % 4];
}

bool affine_same(Affine a, Affine b)
{
    for (int i = 0; i < 12; i++) {
        if (!(fabs(a.at[i / 4][i % 4] - b.at[i / 4][i % 4]) < 1e-12))
            return false;
    }
    return true;
}
