# The generator of traces whose right answers are known.
check_PROGRAMS += %D%/mktrace
%C%_mktrace_LDADD = $(COMMON_LIBS)
%C%_mktrace_SOURCES = \
	%D%/main.c \
	%D%/model.h \
	%D%/rank.c \
	%D%/rank.h

include %D%/workloads.mk
include %D%/writers.mk
