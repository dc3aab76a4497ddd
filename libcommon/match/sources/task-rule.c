/* A task waits for its creation, and a taskwait for the last of the children that other threads
   complete.  Ids are used again in each parallel region, so the rule follows the time.  */
#include "match/sort.h"
#include "match/sources/teams.h"
#include "util/idmap.h"

struct step {
    uint64_t time;
    uint64_t parent; /* of a task that is created */
    struct party party;
};

struct task {
    uint64_t parent;
    struct moment created;
    /* The child that was completed last, and the last by another thread than that one.  */
    struct moment children[2];
};

struct tasks {
    struct vector all;
    struct idmap live; /* by id */
};

static inline bool step_precedes(const void *left, const void *right)
{
    const struct step *a = left, *b = right;
    return a->time != b->time ? a->time < b->time : a->party.arrival->kind < b->party.arrival->kind;
}

static struct task *find_task(const struct tasks *tasks, uint64_t id)
{
    uint32_t index = idmap_get(&tasks->live, id);
    return index == NO_INDEX ? NULL : &VECTOR_AT(&tasks->all, struct task, index);
}

static void add_task(struct tasks *tasks, uint64_t id, uint64_t parent, struct moment created)
{
    idmap_set(&tasks->live, id, (uint32_t)tasks->all.count);
    *VECTOR_ADD(&tasks->all, struct task) =
        (struct task){parent, created, {{0, NO_INDEX}, {0, NO_INDEX}}};
}

static void complete(struct tasks *tasks, const struct task *task, struct moment moment)
{
    struct task *parent = find_task(tasks, task->parent);
    if (!parent)
        return;
    if (parent->children[0].process != moment.process)
        parent->children[1] = parent->children[0];
    parent->children[0] = moment;
}

static void take_step(struct tasks *tasks, const struct step *step, bool knows_tasks)
{
    struct arrival *arrival = step->party.arrival;
    struct moment now = {step->time, step->party.process};
    const struct task *task = find_task(tasks, arrival->key);
    if (arrival->kind == TASK_CREATED) {
        if (!find_task(tasks, step->parent))
            add_task(tasks, step->parent, step->parent, (struct moment){0, NO_INDEX});
        add_task(tasks, arrival->key, step->parent, now);
    } else if (arrival->kind == TASK_COMPLETED && task) {
        complete(tasks, task, now);
    } else if (arrival->kind == TASK_STARTS && task) {
        arrival_answer(arrival, task->created.process, task->created.time);
    } else if (arrival->kind == TASK_AWAITS_CHILDREN && task) {
        struct moment last = task->children[task->children[0].process == now.process];
        arrival_answer(arrival, last.process, last.time);
    } else if (arrival->kind == TASK_AWAITS_CHILDREN && knows_tasks) {
        arrival_answer(arrival, NO_INDEX, 0);
    }
}

void tasks_match(struct matching *matching, const struct queue *queues, size_t count)
{
    struct vector steps = {.store = matching->match->store};
    bool knows_tasks = false;
    for (const struct queue *queue = queues; queue < queues + count; queue++) {
        uint64_t parent = 0;
        for (struct arrival *arrival = queue->arrivals; arrival < queue->arrivals + queue->count;
             arrival++) {
            knows_tasks |= arrival->kind == TASK_CREATED;
            if (arrival->kind == TASK_PARENT)
                parent = arrival->key;
            else
                *VECTOR_ADD(&steps, struct step) =
                    (struct step){arrival->time, parent, {arrival, queue->process}};
        }
    }
    vector_sort(&steps, sizeof(struct step), step_precedes);
    struct tasks tasks = {.all = {.store = matching->match->store}};
    VECTOR_FOR_EACH (struct step, step, &steps)
        take_step(&tasks, step, knows_tasks);
    vector_clear(&steps);
    vector_clear(&tasks.all);
    idmap_clear(&tasks.live);
}
