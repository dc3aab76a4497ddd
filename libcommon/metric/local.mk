libcommon_a_SOURCES += \
	%D%/calltree.c \
	%D%/calltree.h \
	%D%/collector.c \
	%D%/collector.h \
	%D%/counters.c \
	%D%/counters.h \
	%D%/interval.c \
	%D%/interval.h \
	%D%/keyed.c \
	%D%/keyed.h \
	%D%/operations.c \
	%D%/operations.h \
	%D%/paths.c \
	%D%/profile.c \
	%D%/profile.h \
	%D%/scan.c \
	%D%/scan.h \
	%D%/selection.c \
	%D%/selection.h \
	%D%/series.c \
	%D%/series.h \
	%D%/summaries.c \
	%D%/totals.c \
	%D%/totals.h \
	%D%/traffic.c \
	%D%/walker.c \
	%D%/walker.h
