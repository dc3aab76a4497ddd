/* Forks, teams, locks, tasks and the lives of threads.  The records of OpenMP are those of
   OTF2 1.1, which name no paradigm and no team.  */

#include "trace/otf2/cursor.h"

static void lower_fork_or_lock(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    bool names_paradigm = otf2_kinds[record->row].parameters[0].form == FORM_WORDS;
    uint64_t paradigm = names_paradigm ? record->arguments[0].number : OTF2_PARADIGM_OPENMP;
    const union argument *arguments = record->arguments + names_paradigm;
    struct operation *operation = cursor_add_operation(cursor, lowered_kind(cursor, record));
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

/* TASK is the thread that created it, and a generation, which is 0 for its implicit task.  */
static void set_task(struct operation *operation, uint64_t task)
{
    operation->task = task;
    operation->flags = (uint32_t)task ? 0 : OPERATION_IMPLICIT_TASK;
}

static void lower_in_team(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    struct operation *operation = cursor_add_operation(cursor, lowered_kind(cursor, record));
    if (!otf2_id_is_lost(&cursor->decoder.location, OF_COMMUNICATOR))
        operation->communicator =
            catalog_position(cursor->lookup->catalog, OF_COMMUNICATOR, record->arguments[0].number);
    if (operation->kind >= OPERATION_THREAD_CREATE)
        operation->sequence = record->arguments[1].number;
    else if (operation->kind >= OPERATION_TASK_CREATE)
        set_task(operation, idmap_pair(record->arguments[1].id, record->arguments[2].id));
}

static void lower_openmp_task(struct otf2_cursor *cursor, const struct otf2_record *record)
{
    set_task(cursor_add_operation(cursor, lowered_kind(cursor, record)),
             record->arguments[0].number);
}

const struct lowering thread_lowerings[] = {
    {ROW_ThreadFork, OPERATION_FORK, lower_fork_or_lock},
    {ROW_ThreadJoin, OPERATION_JOIN, lower_fork_or_lock},
    {ROW_ThreadAcquireLock, OPERATION_LOCK_ACQUIRE, lower_fork_or_lock},
    {ROW_ThreadReleaseLock, OPERATION_LOCK_RELEASE, lower_fork_or_lock},
    {ROW_OmpFork, OPERATION_FORK, lower_fork_or_lock},
    {ROW_OmpJoin, OPERATION_JOIN, lower_fork_or_lock},
    {ROW_OmpAcquireLock, OPERATION_LOCK_ACQUIRE, lower_fork_or_lock},
    {ROW_OmpReleaseLock, OPERATION_LOCK_RELEASE, lower_fork_or_lock},
    {ROW_ThreadTeamBegin, OPERATION_TEAM_BEGIN, lower_in_team},
    {ROW_ThreadTeamEnd, OPERATION_TEAM_END, lower_in_team},
    {ROW_ThreadTaskCreate, OPERATION_TASK_CREATE, lower_in_team},
    {ROW_ThreadTaskSwitch, OPERATION_TASK_SWITCH, lower_in_team},
    {ROW_ThreadTaskComplete, OPERATION_TASK_COMPLETE, lower_in_team},
    {ROW_OmpTaskCreate, OPERATION_TASK_CREATE, lower_openmp_task},
    {ROW_OmpTaskSwitch, OPERATION_TASK_SWITCH, lower_openmp_task},
    {ROW_OmpTaskComplete, OPERATION_TASK_COMPLETE, lower_openmp_task},
    {ROW_ThreadCreate, OPERATION_THREAD_CREATE, lower_in_team},
    {ROW_ThreadBegin, OPERATION_THREAD_BEGIN, lower_in_team},
    {ROW_ThreadWait, OPERATION_THREAD_WAIT, lower_in_team},
    {ROW_ThreadEnd, OPERATION_THREAD_END, lower_in_team},
    {0},
};
