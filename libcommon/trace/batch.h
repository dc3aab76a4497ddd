/* How a batch is filled and split.  Adding anything takes one event, so there is
   room in every array until the batch is full.  */
#pragma once

#include "trace/event.h"

/* Leaves room for the events that one record can give.  */
enum {
    BATCH_RESERVE = 2
};
/* Lines that a format may still pass after asking whether the batch is full.  */
enum {
    BATCH_LINE_RESERVE = 4 * BATCH_EVENTS
};

/* The process, time and line of what is added next.  */
struct position {
    uint64_t time, line;
    uint32_t process;
};

static inline void batch_reset(struct batch *batch)
{
    batch->event_count = batch->sample_count = batch->operation_count = batch->run_count = 0;
}

/* Ask before each record, with its LINE.  */
static inline bool batch_has_room(struct batch *batch, uint64_t line)
{
    if (!batch->event_count)
        batch->first_line = line;
    return batch->event_count <= BATCH_EVENTS - BATCH_RESERVE &&
           line - batch->first_line < UINT16_MAX - BATCH_LINE_RESERVE;
}

/* The event after the last of the run RUN.  */
static inline uint32_t batch_run_end(const struct batch *batch, uint32_t run)
{
    return run + 1 < batch->run_count ? batch->runs[run + 1].first_event : batch->event_count;
}

/* Makes the events from FIRST_EVENT on belong to PROCESS.  */
static inline void batch_assign(struct batch *batch, uint32_t process, uint32_t first_event)
{
    if (!batch->run_count || batch->runs[batch->run_count - 1].process != process)
        batch->runs[batch->run_count++] = (struct run){process, first_event};
}

static inline void batch_add(struct batch *batch, const struct position *at, enum event_kind kind,
                             uint32_t ref)
{
    batch_assign(batch, at->process, batch->event_count);
    batch->events[batch->event_count++] =
        (struct event){at->time, ref, (uint16_t)kind, (uint16_t)(at->line - batch->first_line)};
}

static inline void batch_add_sample(struct batch *batch, const struct position *at,
                                    struct sample sample)
{
    batch_add(batch, at, EVENT_SAMPLE, batch->sample_count);
    batch->samples[batch->sample_count++] = sample;
}

static inline void batch_add_operation(struct batch *batch, const struct position *at,
                                       const struct operation *operation)
{
    batch_add(batch, at, EVENT_OPERATION, batch->operation_count);
    batch->operations[batch->operation_count++] = *operation;
}

/* An operation of no length at TIME, that refers to nothing yet.  */
static inline struct operation operation_at(enum operation_kind kind, uint64_t time)
{
    return (struct operation){.begin = time,
                              .end = time,
                              .subject = NO_INDEX,
                              .peer = NO_INDEX,
                              .communicator = NO_INDEX,
                              .source_line = NO_INDEX,
                              .row = NO_INDEX,
                              .kind = (uint8_t)kind};
}
