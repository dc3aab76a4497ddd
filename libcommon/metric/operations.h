/* Totals of each process's messages, collectives, one-sided transfers and file I/O.  Each
   process's rows ascend by their first rank.  */
#pragma once

#include "metric/collector.h"

/* Send and receive records are counted apart, each on its own process.  */
struct peer_row {
    uint32_t peer; /* NO_INDEX if the trace does not say */
    uint64_t sends, receives, sent, received;
    uint64_t timed, ticks; /* the sends whose duration is known, and its sum */
};

/* Sends of one length.  */
struct size_row {
    uint64_t bytes;
    uint64_t count;
    uint64_t timed, ticks, shortest, longest;
};

struct collective_row {
    uint32_t collective;
    uint64_t count;
    uint64_t sends, receives; /* one that carries no bytes counts as both */
    uint64_t sent, received;
    uint64_t ticks;
};

/* One-sided transfers.  */
struct transfer_row {
    uint32_t target;
    uint64_t puts, gets, atomics;
    uint64_t sent, received;
};

/* In the order of OPERATION_FILE_OPEN and those after it.  */
enum file_action {
    FILE_OPEN,
    FILE_CLOSE,
    FILE_READ,
    FILE_WRITE,
    FILE_SEEK,
    FILE_OTHER,
    FILE_ACTION_COUNT
};

struct file_row {
    uint32_t file;
    bool in_startup; /* a file has a row for either; statistics do not tell, and say false */
    uint64_t count[FILE_ACTION_COUNT], ticks[FILE_ACTION_COUNT];
    uint64_t failures; /* they are in the counts too */
    uint64_t read, written;
};

enum operation_table {
    TABLE_PEERS,
    TABLE_SIZES,
    TABLE_COLLECTIVES,
    TABLE_TRANSFERS,
    TABLE_FILES,
    OPERATION_TABLE_COUNT
};

extern const struct collector operation_collector;

/* Adds a message that took TICKS to the durations of ROW.  */
void size_row_add_duration(struct size_row *row, uint64_t ticks);
