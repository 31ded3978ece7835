/* Map projections, from their textbook definitions. Directions are right, down and forward. */
#pragma once

#include <stdbool.h>

typedef struct GlobeMap {
    const char *name; /* as v360 has it; cubes have their faces as it has them by default */
    int width, height;
    double h_fov, v_fov;
} GlobeMap;

void globe_direction(const GlobeMap *map, const double point[2], double direction[3]);

/* False within `margin` pixels of a seam between faces or lenses. */
bool globe_point(const GlobeMap *map, const double direction[3], double margin, double point[2]);

/* What a direction in a camera's view is to the world, after a yaw, then a pitch, then a roll. */
void globe_turn(const double degrees[3], double direction[3]);
