%C%_mktrace_SOURCES += \
	%D%/workload_ring.c \
	%D%/workloads.c \
	%D%/workloads.h
