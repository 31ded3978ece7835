/* Streams and events. Work runs as late as the rules allow, and what a stream waits for runs before the stream's own
 * earlier work, so that a missing fence in either direction gives a wrong picture. */
#include <stdlib.h>

#include "emulator.h"

/* A real launch queue is bounded too. */
#define MAX_QUEUED 256

EXPORT int cuStreamCreate(CUstream *stream, unsigned flags);
EXPORT int cuStreamQuery(CUstream stream);

/* The first `count` operations of a stream. A stream that no longer exists has finished them. */
typedef struct Point {
    Stream *stream;
    uint64_t stream_id; /* a later stream may get the same address */
    uint64_t count;
} Point;

typedef struct Operation {
    Work *work; /* NULL for a wait */
    void *data;
    Point awaited;
} Operation;

struct Stream {
    Object object;
    uint64_t id;
    bool blocking;
    int priority;
    uint64_t queued, finished;
    LIST_ENTRY(Stream) other_busy, other_blocking;
    Operation operations[MAX_QUEUED];
};

typedef struct Event {
    Object object;
    Point point;
    bool polled;
    bool of_context; /* it stands for all of its context's work */
} Event;

/* Those with operations to finish. */
static LIST_HEAD(, Stream) busy_streams;

static Point end_of(Stream *stream)
{
    return (Point){stream, stream->id, stream->queued};
}

/* The stream that still has work to do before the point, if any. */
static Stream *unfinished(Point point)
{
    Stream *stream = point.stream;
    return object_is_live(STREAM, stream) && stream->id == point.stream_id && stream->finished < point.count ? stream
                                                                                                             : NULL;
}

static void reach(Point point)
{
    Stream *stream = unfinished(point);
    if (!stream)
        return;
    for (uint64_t i = point.count; i > stream->finished; i--) {
        Operation *operation = &stream->operations[(i - 1) % MAX_QUEUED];
        if (!operation->work && operation->awaited.count) {
            reach(operation->awaited);
            operation->awaited.count = 0;
        }
    }
    while (stream->finished < point.count) {
        const Operation *operation = &stream->operations[stream->finished++ % MAX_QUEUED];
        if (operation->work && !stream->object.context->fault)
            operation->work(operation->data);
        free(operation->data);
        if (stream->finished == stream->queued)
            LIST_REMOVE(stream, other_busy);
    }
}

static void append(Stream *stream, Operation operation)
{
    if (stream->queued - stream->finished == MAX_QUEUED)
        reach((Point){stream, stream->id, stream->finished + 1});
    if (stream->queued == stream->finished)
        LIST_INSERT_HEAD(&busy_streams, stream, other_busy);
    stream->operations[stream->queued++ % MAX_QUEUED] = operation;
}

/* The legacy stream and its context's blocking streams wait for each other. */
static void join_implicitly(Stream *stream)
{
    const Context *context = stream->object.context;
    if (stream->blocking)
        append(stream, (Operation){.awaited = end_of(context->legacy)});
    if (stream != context->legacy)
        return;
    for (Stream *other = LIST_FIRST(&context->blocking_streams); other;
         other = LIST_NEXT(other, other_blocking), steps++)
        append(stream, (Operation){.awaited = end_of(other)});
}

void stream_enqueue(Stream *stream, Work *work, void *data)
{
    join_implicitly(stream);
    append(stream, (Operation){.work = work, .data = data});
}

int stream_finish(Stream *stream)
{
    join_implicitly(stream);
    reach(end_of(stream));
    return stream->object.context->fault;
}

void finish_everything(void)
{
    while (!LIST_EMPTY(&busy_streams))
        reach(end_of(LIST_FIRST(&busy_streams)));
}

static int finish_context(const Context *context)
{
    for (Stream *stream = LIST_FIRST(&busy_streams); stream;) {
        const bool is_ours = stream->object.context == context;
        if (is_ours)
            reach(end_of(stream));
        stream = is_ours ? LIST_FIRST(&busy_streams) : LIST_NEXT(stream, other_busy);
    }
    return context->fault;
}

int cuCtxSynchronize(void)
{
    RETURN_CALL(NEEDS_CONTEXT, finish_context(current_context()));
}

Stream *stream_create(Context *context, bool blocking, int priority)
{
    static uint64_t last_id;
    Stream *stream = object_create(STREAM, sizeof(*stream), context);
    stream->id = ++last_id;
    stream->blocking = blocking;
    stream->priority = priority < -5 ? -5 : priority > 0 ? 0 : priority;
    if (blocking)
        LIST_INSERT_HEAD(&context->blocking_streams, stream, other_blocking);
    return stream;
}

void stream_dispose(Stream *stream)
{
    if (stream->blocking)
        LIST_REMOVE(stream, other_blocking);
}

int stream_resolve(CUstream handle, Stream **stream)
{
    *stream = handle ? object_find(STREAM, handle) : current_context()->legacy;
    if (!*stream)
        return DRIVER_INVALID_HANDLE;
    return (*stream)->object.context == current_context()
               ? DRIVER_OK
               : complain(DRIVER_INVALID_HANDLE, "the stream belongs to another context");
}

static int create_stream(CUstream *handle, unsigned flags, int priority)
{
    *handle = (CUstream)stream_create(current_context(), !(flags & CU_STREAM_NON_BLOCKING), priority);
    return DRIVER_OK;
}

int cuStreamCreate(CUstream *stream, unsigned flags)
{
    RETURN_CALL(NEEDS_CONTEXT, create_stream(stream, flags, 0));
}

int cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    RETURN_CALL(NEEDS_CONTEXT, create_stream(stream, flags, priority));
}

static int get_priority(CUstream handle, int *priority)
{
    Stream *stream;
    const int status = stream_resolve(handle, &stream);
    *priority = status ? 0 : stream->priority;
    return status;
}

int cuStreamGetPriority(CUstream stream, int *priority)
{
    RETURN_CALL(NEEDS_CONTEXT, get_priority(stream, priority));
}

int cuStreamDestroy_v2(CUstream stream)
{
    RETURN_CALL(FREES, object_release(STREAM, stream));
}

static int synchronise(CUstream handle)
{
    Stream *stream;
    if (!current_context()) {
        finish_everything();
        return DRIVER_INVALID_CONTEXT;
    }
    const int status = stream_resolve(handle, &stream);
    return status ? status : stream_finish(stream);
}

/* A wait that fails on hardware has still outlasted the work, since the context is lost by then. */
int cuStreamSynchronize(CUstream stream)
{
    RETURN_CALL(FREES, synchronise(stream));
}

int cuStreamQuery(CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT, synchronise(stream));
}

static int create_event(CUevent *handle)
{
    *handle = object_create(EVENT, sizeof(Event), current_context());
    return DRIVER_OK;
}

int cuEventCreate(CUevent *event, unsigned flags)
{
    (void)flags;
    RETURN_CALL(NEEDS_CONTEXT, create_event(event));
}

int cuEventDestroy_v2(CUevent event)
{
    RETURN_CALL(FREES, object_release(EVENT, event));
}

static int record(CUevent event_handle, CUstream stream_handle)
{
    Stream *stream;
    Event *event = object_find(EVENT, event_handle);
    const int status = event ? stream_resolve(stream_handle, &stream) : DRIVER_INVALID_HANDLE;
    if (status)
        return status;
    if (event->object.context != stream->object.context)
        return complain(DRIVER_INVALID_HANDLE, "the event belongs to another context");
    join_implicitly(stream);
    event->point = end_of(stream);
    event->polled = event->of_context = false;
    return DRIVER_OK;
}

int cuEventRecord(CUevent event, CUstream stream)
{
    RETURN_CALL(NEEDS_CONTEXT, record(event, stream));
}

static int record_context(CUcontext context, CUevent handle)
{
    Event *event = object_find(EVENT, handle);
    if (!event)
        return DRIVER_INVALID_HANDLE;
    if (event->object.context != (Context *)context)
        return complain(DRIVER_INVALID_HANDLE, "the event belongs to another context");
    *event = (Event){.object = event->object, .of_context = true};
    return DRIVER_OK;
}

int cuCtxRecordEvent(CUcontext context, CUevent event)
{
    RETURN_CALL(NEEDS_NOTHING, record_context(context, event));
}

static int wait_for(CUstream stream_handle, CUevent event_handle)
{
    Stream *stream;
    const Event *event = object_find(EVENT, event_handle);
    const int status = event ? stream_resolve(stream_handle, &stream) : DRIVER_INVALID_HANDLE;
    if (!status && event->of_context)
        return finish_context(event->object.context);
    if (!status)
        append(stream, (Operation){.awaited = event->point});
    return status;
}

int cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    RETURN_CALL(NEEDS_CONTEXT, flags ? DRIVER_INVALID_VALUE : wait_for(stream, event));
}

/* The first poll finds the work unfinished; a second shows that the caller is waiting, and runs it. */
static int complete(CUevent handle, bool polling)
{
    Event *event = object_find(EVENT, handle);
    if (!event)
        return DRIVER_INVALID_HANDLE;
    if (polling && !event->polled && (event->of_context || unfinished(event->point))) {
        event->polled = true;
        return DRIVER_NOT_READY;
    }
    if (event->of_context)
        finish_context(event->object.context);
    event->of_context = false;
    reach(event->point);
    return event->object.context->fault;
}

int cuEventQuery(CUevent event)
{
    RETURN_CALL(NEEDS_CONTEXT, complete(event, true));
}

int cuEventSynchronize(CUevent event)
{
    RETURN_CALL(NEEDS_CONTEXT, complete(event, false));
}

/* The emulator's speed says nothing of a GPU's, so it has no clock. */
int cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    *milliseconds = 0;
    RETURN_CALL(NEEDS_CONTEXT, start && end ? DRIVER_NOT_SUPPORTED : DRIVER_INVALID_HANDLE);
}
