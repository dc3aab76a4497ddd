%C%_mktrace_SOURCES += \
	%D%/workload_halo.c \
	%D%/workload_hybrid.c \
	%D%/workload_ring.c \
	%D%/workload_steps.c \
	%D%/workload_waits.c \
	%D%/workload_wide.c \
	%D%/workloads.c \
	%D%/workloads.h
