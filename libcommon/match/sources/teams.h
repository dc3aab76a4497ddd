/* The source for barriers, taskwaits and tasks: teams.c records, and barrier-rule.c and task-rule.c
   match.  Private to those.  */
#pragma once

#include "match/matching.h"

/* A channel's key is the team's communicator, or NO_INDEX if no record names it.  */
enum team_channel {
    CHANNEL_BARRIERS,
    CHANNEL_PTHREAD_BARRIERS,
    CHANNEL_TASKS
};

/* The stamp is the leave, and the key the function.  */
enum barrier_arrival {
    BARRIER_ARRIVAL,
    BARRIER_PART /* another stretch of time in the barrier of the next arrival */
};

/* The key is a task.  At one time stamp, they happen in this order.  */
enum task_arrival {
    TASK_PARENT, /* of those that this thread creates from now on */
    TASK_CREATED,
    TASK_STARTS,
    TASK_COMPLETED,
    TASK_AWAITS_CHILDREN
};

void barriers_match(struct matching *matching, const struct queue *queues, size_t count);
void tasks_match(struct matching *matching, const struct queue *queues, size_t count);
