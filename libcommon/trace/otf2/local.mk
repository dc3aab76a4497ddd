# Score-P's filters are text, and need no libotf2.
libcommon_a_SOURCES += %D%/filter.c

if HAVE_OTF2
libcommon_a_SOURCES += \
	%D%/anchor.c \
	%D%/anchor.h \
	%D%/record-cursor.c \
	%D%/record-table.c \
	%D%/record-table.h \
	%D%/record-rows.h \
	%D%/record-trace.c \
	%D%/record-trace.h \
	%D%/record-values.c \
	%D%/catalog.c \
	%D%/catalog.h \
	%D%/cursor.c \
	%D%/cursor.h \
	%D%/editing.c \
	%D%/editing.h \
	%D%/extent.c \
	%D%/extent.h \
	%D%/library.c \
	%D%/library.h \
	%D%/lookup-collectives.c \
	%D%/lookup-communicators.c \
	%D%/lookup-counters.c \
	%D%/lookup-files.c \
	%D%/lookup-functions.c \
	%D%/lookup-processes.c \
	%D%/lookup.c \
	%D%/lookup.h \
	%D%/markers.c \
	%D%/otf2.c \
	%D%/otf2.h \
	%D%/properties.c \
	%D%/properties.h \
	%D%/records-calls.c \
	%D%/records-clock.c \
	%D%/records-communication.c \
	%D%/records-counting.c \
	%D%/records-io.c \
	%D%/records-metrics.c \
	%D%/shrink-describe.c \
	%D%/shrink-describe.h \
	%D%/shrink-replace.c \
	%D%/shrink-replace.h \
	%D%/shrink-transcribe.c \
	%D%/shrink-transcribe.h \
	%D%/shrink.c
else
libcommon_a_SOURCES += %D%/absent.c
endif
