/* The open calls of one process while its stream is cut.  Whether a call stays is known only when
   it ends, so its enter is drafted late, once something in it is, and gets its level later still.
   Private to the pass.  */
#pragma once

#include "trace/cut/draft.h"
#include "trace/cut/operations.h"
#include "trace/cut/pass.h"

/* What a frame has that came with bytes.  */
struct frame_details {
    struct stored_record opening;
    uint32_t closing_size;
    uint32_t ticket; /* of a fork or team */
    bool was_inside; /* it has lain in a window */
    uint64_t task;
    uint8_t bytes[]; /* of the opening, then of the closing */
};

enum frame_flag {
    FRAME_DRAFTED = 1,
    FRAME_HOLDS = 2, /* something that has a level, or an operation in the survey */
    FRAME_HAS_DETAILS = 4,
    FRAME_IS_NO_CALL = 8,  /* but a fork, a team, a task, or the bottom of the stack */
    FRAME_IN_STARTUP = 16, /* it is a call of start-up, or lies in one */
};

/* The hot loop sets only the members up to the flags.  The others count if a flag says so.  */
struct call_frame {
    uint64_t enter;
    uint64_t inner; /* the ticks of its callees */
    struct stored_name name;
    unsigned flags;

    struct draft_rank held;
    uint32_t ticket_count;   /* of the last in the stack's tickets */
    uint64_t offset, origin; /* in the draft: of its enter, and of the samples that lead that */
    struct frame_details *details;
};

static inline struct frame_details *frame_details(const struct call_frame *frame)
{
    return frame->flags & FRAME_HAS_DETAILS ? frame->details : NULL;
}

/* STORED_OTHER for the bottom of the stack.  */
static inline enum stored_kind frame_kind(const struct call_frame *frame)
{
    if (!(frame->flags & FRAME_IS_NO_CALL))
        return STORED_ENTER;
    return frame_details(frame) ? frame->details->opening.kind : STORED_OTHER;
}

/* The nearest task at or below FRAME in the same team, or NULL for the implicit one.  */
static inline struct call_frame *frame_task(struct call_frame *frame)
{
    while (frame_kind(frame) == STORED_ENTER)
        frame--;
    return frame_kind(frame) == STORED_TASK_SWITCH ? frame : NULL;
}

/* What all processes of the stream share.  */
struct stream_state {
    const struct pass *pass;
    struct operations operations;
    bool inside;       /* a window */
    uint64_t kept_end; /* no record up to this offset of the draft may be taken back */
    /* The latest samples, which have one time stamp.  */
    uint64_t samples_time, samples_begin, samples_end;
};

struct call_stack {
    struct stream_state *stream;
    uint32_t process;
    struct call_frame *frames; /* the first is no call */
    uint32_t depth, capacity;
    GArray *tickets; /* in the survey: the operations in the frames, which wait for their level */
    bool renames;    /* a leave may name another function than its enter */
    bool in_doubt;   /* the last leave matched no call, and may be a first sign of that */
    bool has_tasks;  /* their calls need not nest on the thread */
    GHashTable *suspended; /* the tasks whose calls are open but not on the stack; may be NULL */
};

struct call_stack *stack_new(struct stream_state *stream, uint32_t process);
void stack_free(struct call_stack *stack);

/* Makes room for COUNT more frames.  */
void stack_reserve(struct call_stack *stack, uint32_t count);

/* Drafts the enters that are not yet.  */
void stack_draft_enters(struct call_stack *stack);

/* Drafts a record other than a call's, if the floor allows.  With HOLDS, the open calls stay as
   long as it does.  */
void stack_draft(struct call_stack *stack, struct draft_rank rank, const struct stored_item *item,
                 bool holds);

/* In the survey: the operation with TICKET gets the level of the innermost call.  */
void stack_hold_operation(struct call_stack *stack, uint32_t ticket, uint64_t time);

/* For an enter that has no bytes.  */
void stack_push_call(struct call_stack *stack, const struct stored_record *enter);

/* ITEM is an enter, a fork or the begin of a team; one that ends these; or a task switch.  */
void stack_push(struct call_stack *stack, const struct stored_item *item);
void stack_pop(struct call_stack *stack, const struct stored_item *item);
void stack_switch_task(struct call_stack *stack, const struct stored_item *item);

/* If the stack is in doubt, call this with the NEXT enter or leave, before time moves on from NOW.
 */
void stack_settle_doubt(struct call_stack *stack, const struct stored_record *next, uint64_t now);

/* What is open at TIME is entered there, or left there but stays on the stack.  */
void stack_enter_window(struct call_stack *stack, uint64_t time);
void stack_leave_window(struct call_stack *stack, uint64_t time);

/* Ends what is still open at TIME, the end of the stream.  */
void stack_end(struct call_stack *stack, uint64_t time);

/* The rest is between stack.c and tasks.c.  */

struct stored_record stack_record_of(const struct call_stack *stack, const struct call_frame *frame,
                                     enum stored_kind kind, uint64_t time);

/* FRAME stays at least as long as a record of RANK.  */
void frame_hold(struct call_frame *frame, struct draft_rank rank);

struct frame_details *stack_push_frame(struct call_stack *stack, const struct stored_item *item);
void stack_remove_frame(struct call_stack *stack, struct call_frame *frame);

/* Ends FRAME in the draft with LEAVE, which may be NULL; or with a record that is made up.  Only
   inside a window.  */
void stack_finish(struct call_stack *stack, struct call_frame *frame, uint64_t time,
                  const struct stored_item *leave);
void stack_finish_early(struct call_stack *stack, struct call_frame *frame, uint64_t time);

/* Switches to each task that was suspended in the window which ends at TIME, to leave its calls. */
void stack_leave_suspended(struct call_stack *stack, uint64_t time);
