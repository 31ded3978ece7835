/* A network before its arithmetic is fused: each piece is one layer's work, or one step. */
#pragma once

#include "engine/onnx/job.h"

typedef enum PieceKind { PIECE_PICTURE, PIECE_CONVOLUTION, PIECE_SAMPLING, PIECE_REARRANGEMENT, PIECE_STEP } PieceKind;

typedef struct Piece Piece;
struct Piece {
    PieceKind kind;
    MapShape shape;
    Piece *inputs[LAYER_MAX_INPUTS]; /* a step's second one is its operand */
    int input_count;
    union {
        Convolution convolution;
        Sampling sampling;
        Rearrangement rearrangement;
        Step step;
    };
    int operand_repeat; /* of a step, as in a layer */
    Piece *previous, *next;

    /* Notes of the passes. */
    int readers;        /* 0 if the result does not need it */
    Piece *replacement; /* which its readers are to read instead */
    bool is_in_tail;
    bool is_placed; /* in a layer */
    int map;        /* if it is what that layer writes */
};

/* Each reads only earlier ones. The first is the picture. */
typedef struct Pieces {
    Job *job;
    Piece *first, *last;
} Pieces;

/* Refuses a shape that is empty or past the limits. */
MapShape piece_shape(Job *job, int64_t channels, int64_t width, int64_t height);

/* These may return a piece that was there before, or one of a cheaper kind. */
Piece *piece_picture(Pieces *pieces, MapShape shape);
Piece *piece_convolution(Pieces *pieces, Piece *input, MapShape shape, Convolution convolution);
Piece *piece_sampling(Pieces *pieces, Piece *input, MapShape shape, Sampling sampling);
Piece *piece_rearrangement(Pieces *pieces, Piece *const *inputs, int input_count, MapShape shape,
                           Rearrangement rearrangement);
/* `constants` has one for each channel, or is NULL. `operand` has the input's shape, or is NULL. */
Piece *piece_step(Pieces *pieces, Piece *input, StepAction action, float *constants, Piece *operand);

/* Adds a piece just as it is. */
Piece *piece_append(Pieces *pieces, PieceKind kind, Piece *input, MapShape shape);

/* With weights of 1, which a single tap has to keep. */
Taps piece_taps(Job *job, int positions, int count);
bool piece_only_picks_channels(const Piece *piece);
int64_t piece_weights_per_channel(const Piece *convolution);
void pieces_count_readers(Pieces *pieces, Piece *result);

/* The same step with its two sides changed over. */
StepAction step_reversed(StepAction action);
