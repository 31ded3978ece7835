#include "feature_set.h"

#include <math.h>
#include <string.h>

#include <libavutil/mem.h>

#include "feature_table.h"

#define RESULT_ALIGNMENT 16

static const FeatureSlot *with_same_keys(const FeatureSet *set, const FeatureSlot *wanted)
{
    for (const FeatureSlot *slot = set->slots; slot < set->slots + set->count; slot++) {
        if (slot->feature->type == wanted->feature->type && !strcmp(slot->suffix, wanted->suffix))
            return slot;
    }
    return NULL;
}

static int place(FeatureSet *set, const Filter *filter, FeatureSlot *added)
{
    const FeatureType *type = added->feature->type;
    feature_key_suffix(added->feature, added->suffix);
    const FeatureSlot *earlier = with_same_keys(set, added);
    if (earlier) {
        const char *setting = feature_difference(earlier->feature, added->feature);
        if (setting)
            av_log(filter->log, AV_LOG_WARNING, "%s is asked for twice, and keeps the first value of %s.\n", type->name,
                   setting);
        return earlier->first_column;
    }
    if (set->count == MAX_FEATURES)
        return FILTER_ERROR(filter, "At most %d features can be measured at once.", MAX_FEATURES);
    set->slots[set->count++] = *added;
    set->columns += score_name_count(type->scores);
    added->feature = NULL;
    return added->first_column;
}

int feature_set_add(FeatureSet *set, const Filter *filter, const FeatureType *type, const AVDictionary *settings)
{
    FeatureSlot added = {.first_column = set->columns};
    int status = feature_create(filter, type, settings, &added.feature);
    if (status >= 0)
        status = place(set, filter, &added);
    feature_free(&added.feature);
    return status;
}

static bool is_due(const FeatureSet *set, const FeatureSlot *slot, int64_t frame)
{
    return slot->feature->type->temporal || frame % set->interval == 0;
}

bool feature_set_wants_pictures(const FeatureSet *set)
{
    bool wanted = false;
    for (int i = 0; i < set->count; i++)
        wanted |= is_due(set, &set->slots[i], set->queued);
    return wanted;
}

static int start(FeatureSet *set, GpuStream *stream, const PicturePair *pair)
{
    for (FeatureSlot *slot = set->slots; slot < set->slots + set->count; slot++) {
        const int status = slot->feature->type->start(slot->feature, stream, pair);
        if (status < 0)
            return status;
        slot->result_offset = set->result_size;
        set->result_size += FFALIGN(FFMAX(slot->feature->result_size, 1), RESULT_ALIGNMENT);
    }
    return gpu_buffer_reserve(stream, &set->results, set->result_size);
}

/* The stream orders each frame's copy before the next one's clearing, so one buffer serves all frames in flight. */
int feature_set_measure(FeatureSet *set, GpuStream *stream, const PicturePair *pair, Readback *readback)
{
    const int64_t frame = set->queued++;
    if (!pair)
        return 0;
    int status = frame ? 0 : start(set, stream, pair);
    if (status >= 0)
        status = gpu_clear(stream, set->results.address, set->result_size);
    for (FeatureSlot *slot = set->slots; status >= 0 && slot < set->slots + set->count; slot++) {
        if (is_due(set, slot, frame))
            status =
                slot->feature->type->measure(slot->feature, stream, pair, set->results.address + slot->result_offset);
    }
    return status < 0 ? status : gpu_readback_copy(stream, readback, set->results.address, set->result_size);
}

int feature_set_score(FeatureSet *set, const Readback *readback)
{
    if (set->frames == set->capacity) {
        const int64_t capacity = set->capacity + set->capacity / 2 + 256;
        double *rows = av_realloc_array(set->rows, capacity, set->columns * sizeof(*rows));
        if (!rows)
            return AVERROR(ENOMEM);
        set->rows = rows;
        set->capacity = capacity;
    }
    double *row = set->rows + set->frames * set->columns;
    for (int i = 0; i < set->columns; i++)
        row[i] = NAN;
    for (FeatureSlot *slot = set->slots; slot < set->slots + set->count; slot++) {
        if (is_due(set, slot, set->frames))
            slot->feature->type->score(slot->feature, (const char *)readback->bytes + slot->result_offset,
                                       row + slot->first_column);
    }
    set->frames++;
    return 0;
}

void feature_set_finish(FeatureSet *set)
{
    for (FeatureSlot *slot = set->slots; slot < set->slots + set->count; slot++) {
        const FeatureType *type = slot->feature->type;
        const int64_t step = type->temporal ? 1 : set->interval;
        if (type->finish)
            type->finish(slot->feature, set->rows + slot->first_column, step * set->columns,
                         (set->frames + step - 1) / step);
    }
}

void feature_set_free(FeatureSet *set, GpuStream *stream)
{
    gpu_buffer_free(stream, &set->results);
    for (FeatureSlot *slot = set->slots; slot < set->slots + set->count; slot++) {
        if (slot->feature->type->close)
            slot->feature->type->close(slot->feature, stream);
        feature_free(&slot->feature);
    }
    av_freep(&set->rows);
    set->count = 0;
}
