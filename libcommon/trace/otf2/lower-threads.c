/* Forks, teams, locks, tasks and the lives of threads.  The records of OpenMP are those of
   OTF2 1.1, which name no paradigm and no team.  */

#include "trace/otf2/cursor.h"

static const uint8_t kinds[ROW_COUNT] = {
    [ROW_ThreadFork] = OPERATION_FORK,
    [ROW_OmpFork] = OPERATION_FORK,
    [ROW_ThreadJoin] = OPERATION_JOIN,
    [ROW_OmpJoin] = OPERATION_JOIN,
    [ROW_ThreadTeamBegin] = OPERATION_TEAM_BEGIN,
    [ROW_ThreadTeamEnd] = OPERATION_TEAM_END,
    [ROW_ThreadAcquireLock] = OPERATION_LOCK_ACQUIRE,
    [ROW_OmpAcquireLock] = OPERATION_LOCK_ACQUIRE,
    [ROW_ThreadReleaseLock] = OPERATION_LOCK_RELEASE,
    [ROW_OmpReleaseLock] = OPERATION_LOCK_RELEASE,
    [ROW_ThreadTaskCreate] = OPERATION_TASK_CREATE,
    [ROW_OmpTaskCreate] = OPERATION_TASK_CREATE,
    [ROW_ThreadTaskSwitch] = OPERATION_TASK_SWITCH,
    [ROW_OmpTaskSwitch] = OPERATION_TASK_SWITCH,
    [ROW_ThreadTaskComplete] = OPERATION_TASK_COMPLETE,
    [ROW_OmpTaskComplete] = OPERATION_TASK_COMPLETE,
    [ROW_ThreadCreate] = OPERATION_THREAD_CREATE,
    [ROW_ThreadBegin] = OPERATION_THREAD_BEGIN,
    [ROW_ThreadWait] = OPERATION_THREAD_WAIT,
    [ROW_ThreadEnd] = OPERATION_THREAD_END,
};

static void add_with_paradigm(struct otf2_cursor *cursor, enum otf2_row row, uint64_t paradigm,
                              const union argument *arguments)
{
    struct operation *operation = cursor_add_operation(cursor, kinds[row]);
    operation->paradigm = paradigm == OTF2_PARADIGM_OPENMP    ? PARADIGM_OPENMP
                          : paradigm == OTF2_PARADIGM_PTHREAD ? PARADIGM_PTHREAD
                                                              : PARADIGM_OTHER;
    if (operation->kind == OPERATION_FORK) {
        operation->thread_count = arguments[0].id;
    } else if (operation->kind != OPERATION_JOIN) {
        operation->lock = arguments[0].number;
        operation->order = arguments[1].id;
    }
}

static void lower_paradigm(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    add_with_paradigm(cursor, record->row, record->arguments[0].number, record->arguments + 1);
}

static void lower_openmp(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    add_with_paradigm(cursor, record->row, OTF2_PARADIGM_OPENMP, record->arguments);
}

static struct operation *in_team(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation *operation = cursor_add_operation(cursor, kinds[record->row]);
    if (!otf2_id_is_lost(&cursor->decoder.location, OF_COMMUNICATOR))
        operation->communicator = catalog_position(cursor->lookup->catalog, ENTRY_COMMUNICATOR,
                                                   record->arguments[0].number);
    return operation;
}

static void lower_team(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    in_team(cursor, record);
}

static void lower_thread(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation *operation = in_team(cursor, record);
    operation->sequence = record->arguments[1].number;
}

/* TASK is the thread that created it, and a generation, which is 0 for its implicit task.  */
static void set_task(struct operation *operation, uint64_t task)
{
    operation->task = task;
    operation->flags = (uint32_t)task ? 0 : OPERATION_IMPLICIT_TASK;
}

static void lower_task(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    set_task(in_team(cursor, record), idmap_pair(record->arguments[1].id, record->arguments[2].id));
}

static void lower_openmp_task(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    set_task(cursor_add_operation(cursor, kinds[record->row]), record->arguments[0].number);
}

const struct lowering thread_lowerings[] = {
    {ROW_ThreadFork, lower_paradigm},
    {ROW_ThreadJoin, lower_paradigm},
    {ROW_ThreadAcquireLock, lower_paradigm},
    {ROW_ThreadReleaseLock, lower_paradigm},
    {ROW_OmpFork, lower_openmp},
    {ROW_OmpJoin, lower_openmp},
    {ROW_OmpAcquireLock, lower_openmp},
    {ROW_OmpReleaseLock, lower_openmp},
    {ROW_ThreadTeamBegin, lower_team},
    {ROW_ThreadTeamEnd, lower_team},
    {ROW_ThreadTaskCreate, lower_task},
    {ROW_ThreadTaskSwitch, lower_task},
    {ROW_ThreadTaskComplete, lower_task},
    {ROW_OmpTaskCreate, lower_openmp_task},
    {ROW_OmpTaskSwitch, lower_openmp_task},
    {ROW_OmpTaskComplete, lower_openmp_task},
    {ROW_ThreadCreate, lower_thread},
    {ROW_ThreadBegin, lower_thread},
    {ROW_ThreadWait, lower_thread},
    {ROW_ThreadEnd, lower_thread},
    {0},
};
