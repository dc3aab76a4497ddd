/* How busy each device is, and what its host does while it is not.  The devices are read before the
   ranks, and list their busy periods for them: see metric/rounds.h.  */
#pragma once

#include "metric/collector.h"

enum device_activity {
    DEVICE_IDLE,
    DEVICE_KERNEL,
    DEVICE_TRANSFER
};

/* What a device does in a call of FUNCTION.  Work there is a kernel, whatever its tracer says.  */
static inline enum device_activity device_activity_of(const struct function *function)
{
    if (function->construct == CONSTRUCT_DEVICE_TRANSFER ||
        function->construct == CONSTRUCT_DEVICE_COPY ||
        function->construct == CONSTRUCT_DEVICE_ENQUEUE)
        return DEVICE_TRANSFER;
    return function->role == ROLE_WORK && function->construct != CONSTRUCT_THREAD_ROOT
               ? DEVICE_KERNEL
               : DEVICE_IDLE;
}

/* What runs at the same time counts once, and as a kernel if one is among it.  */
struct device_time {
    uint64_t kernels, transfers;
};

/* Those of one device ascend.  If there are many, neighbours are merged, with the gaps between.  */
struct busy_period {
    uint32_t device;
    uint64_t begin, end;
    uint64_t ticks; /* without those gaps */
};

enum device_table {
    TABLE_BUSY_PERIODS,
    TABLE_DEVICE_TIMES
};

extern const struct collector device_collector;

enum {
    HOST_FUNCTIONS = 8
};

/* A rank's first thread was in FUNCTION, or with NO_INDEX in no call, while DEVICE was idle.  Rows
   ascend by device.  Each has its HOST_FUNCTIONS largest, the largest first.  */
struct host_row {
    uint32_t device, function;
    uint64_t ticks;
};

/* Its settings are the device collector's struct collection.  */
extern const struct collector host_collector;
