# The generator of traces whose right answers are known.
check_PROGRAMS += %D%/mktrace
%C%_mktrace_LDADD = $(COMMON_LIBS)
%C%_mktrace_SOURCES = \
	%D%/main.c \
	%D%/model.h \
	%D%/rank.c \
	%D%/rank.h

%C%_mktrace_SOURCES += \
	%D%/workload_ring.c \
	%D%/workloads.c \
	%D%/workloads.h

%C%_mktrace_SOURCES += \
	%D%/writer_otf.c \
	%D%/writers.c \
	%D%/writers.h
