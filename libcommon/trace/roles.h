/* What a function is there for, judged by the names that tracers use.  */
#pragma once

#include "trace/definitions.h"

/* Sets the role, construct and milestone of FUNCTION from its name and that of its GROUP.  */
void roles_assign(struct function *function, const char *group);

/* Sets the construct of FUNCTION, and the role that goes with it.  */
void roles_set_construct(struct function *function, enum construct construct);

/* Whether NAME is that of a call of MPI, in any language's spelling.  */
bool roles_is_mpi_name(const char *name);

/* Whether NAME is that of a construct of OpenMP, or of a call to a library for threads.  */
bool roles_is_thread_api_name(const char *name);

/* Whether NAME is that of a host's call to CUDA, HIP, OpenCL or their like.  */
bool roles_is_device_api_name(const char *name);

/* Whether NAME, on a device, is that of a transfer.  */
bool roles_is_transfer_name(const char *name);
