libcommon_a_SOURCES += \
	%D%/budget.c \
	%D%/budget.h \
	%D%/channels.c \
	%D%/channels.h \
	%D%/cut.c \
	%D%/cut.h \
	%D%/cutter.c \
	%D%/cutter.h \
	%D%/draft.c \
	%D%/draft.h \
	%D%/handovers.c \
	%D%/handovers.h \
	%D%/level.h \
	%D%/operations.c \
	%D%/operations.h \
	%D%/pass.c \
	%D%/pass.h \
	%D%/probe.c \
	%D%/probe.h \
	%D%/snapshots.c \
	%D%/snapshots.h \
	%D%/spool.c \
	%D%/spool.h \
	%D%/stack.c \
	%D%/stack.h \
	%D%/tasks.c
