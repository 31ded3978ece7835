#include "window.h"

static GpuPicture slot_picture(const WindowFilter *self, int64_t number)
{
    GpuPicture picture = self->first_slot;
    for (int i = 0; i < 4; i++)
        picture.planes[i] += picture.planes[i] ? number % self->size * self->slot_bytes : 0;
    return picture;
}

static int keep(WindowFilter *self, const AVFrame *frame)
{
    DetailFilter *detail = &self->detail;
    WindowSlot *slot = &self->slots[self->received % self->size];
    av_frame_free(&slot->properties);
    slot->properties = av_frame_alloc();
    slot->video = detail->planned_for;
    slot->disabled = filter_is_disabled(&detail->gpu.filter);
    int status = slot->properties ? av_frame_copy_props(slot->properties, frame) : AVERROR(ENOMEM);
    if (status < 0 || (status = gpu_begin(&detail->gpu.stream)) < 0)
        return status;
    detail_drop_cropped_side_data(detail, frame, slot->properties);
    if (!self->received) {
        self->first_slot =
            (GpuPicture){detail->planned_for.format, detail->planned_for.width, detail->planned_for.height};
        status = detail_reserve_pictures(&detail->gpu.stream, &detail->copies, &self->first_slot, self->size,
                                         &self->slot_bytes);
    }
    const GpuPicture to = slot_picture(self, self->received);
    status = gpu_end(&detail->gpu.stream, status < 0 ? status : detail_copy_frame(detail, frame, &to));
    self->received += status >= 0;
    return status;
}

/* The first and last frames repeat, and so do those at the window's ends. */
static FrameWindow next_window(const WindowFilter *self)
{
    FrameWindow window = {(uint32_t)self->slot_bytes, self->sent % self->size};
    for (int i = 0; i < 2 * WINDOW_MAX_RADIUS; i++) {
        const int distance = FFMIN(i / 2 + 1, self->size / 2);
        const int64_t number = av_clip64(self->sent + (i % 2 ? distance : -distance), 0, self->received - 1);
        window.slots[i / 4] |= (uint32_t)(number % self->size) << i % 4 * 8;
    }
    return window;
}

static int run(WindowFilter *self, const Video *video, bool disabled, const GpuPicture *out)
{
    DetailFilter *detail = &self->detail;
    const GpuPicture in = slot_picture(self, self->sent);
    if (disabled || detail_plan_is_idle(&detail->plan)) {
        const Pass pass = pass_copying(video);
        return pass_run(&detail->gpu.copier, &detail->gpu.stream, &pass, &in, out);
    }
    const FrameWindow window = next_window(self);
    return detail_plan_run(&detail->plan, &detail->gpu.stream, &in, out, &window);
}

static int send_next(WindowFilter *self)
{
    GpuFilter *gpu = &self->detail.gpu;
    WindowSlot *slot = &self->slots[self->sent % self->size];
    AVFrame *output = NULL;
    int status = gpu_filter_new_frame(gpu, slot->properties, &slot->video, &output);
    if (status >= 0 && (status = gpu_begin(&gpu->stream)) >= 0) {
        const GpuPicture out = gpu_picture_of(output);
        status = gpu_end(&gpu->stream, run(self, &slot->video, slot->disabled, &out));
    }
    av_frame_free(&slot->properties);
    self->sent++;
    if (status >= 0)
        return filter_send(&gpu->filter, output);
    av_frame_free(&output);
    return status;
}

/* Frames of different sizes or formats are not mixed: to each run of them, the other is an end of the stream. */
static int end_run_unless_like(WindowFilter *self, const AVFrame *frame)
{
    const Video video = video_of_frame(frame);
    const GpuPicture *kept = &self->first_slot;
    if (video.format == kept->format && video.width == kept->width && video.height == kept->height)
        return 0;
    int status = 0;
    while (status >= 0 && self->sent < self->received)
        status = send_next(self);
    self->received = self->sent = 0;
    return status;
}

int window_receive(Filter *filter, int input, AVFrame *frame)
{
    WindowFilter *self = (WindowFilter *)filter;
    int status = gpu_filter_import(&self->detail.gpu, input, &frame);
    if (status >= 0 && (status = end_run_unless_like(self, frame)) >= 0 &&
        (status = detail_follow(&self->detail, frame)) >= 0)
        status = keep(self, frame);
    av_frame_free(&frame);
    return status >= 0 && self->received - self->sent > self->size / 2 ? send_next(self) : status;
}

int window_request(Filter *filter)
{
    WindowFilter *self = (WindowFilter *)filter;
    const int status = filter_request(filter, 0);
    return status == AVERROR_EOF && self->sent < self->received ? send_next(self) : status;
}

void window_uninit(Filter *filter)
{
    WindowFilter *self = (WindowFilter *)filter;
    for (int i = 0; i < WINDOW_MAX_FRAMES; i++)
        av_frame_free(&self->slots[i].properties);
    detail_uninit(filter);
}
