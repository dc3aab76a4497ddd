# Score-P's filters are text, and need no libotf2.
libcommon_a_SOURCES += %D%/filter.c

if HAVE_OTF2
libcommon_a_SOURCES += \
	%D%/anchor.c \
	%D%/anchor.h \
	%D%/catalog.c \
	%D%/catalog.h \
	%D%/chunks.c \
	%D%/chunks.h \
	%D%/cursor.c \
	%D%/cursor.h \
	%D%/decoder.c \
	%D%/decoder.h \
	%D%/library.c \
	%D%/library.h \
	%D%/location.c \
	%D%/location.h \
	%D%/lookup-collectives.c \
	%D%/lookup-communicators.c \
	%D%/lookup-counters.c \
	%D%/lookup-files.c \
	%D%/lookup-functions.c \
	%D%/lookup-processes.c \
	%D%/lookup.c \
	%D%/lookup.h \
	%D%/lower-calls.c \
	%D%/lower-clock.c \
	%D%/lower-communication.c \
	%D%/lower-fast-mpi.c \
	%D%/lower-fast.c \
	%D%/lower-gaps.c \
	%D%/lower-io.c \
	%D%/lower-metrics.c \
	%D%/lower-threads.c \
	%D%/lower-windows.c \
	%D%/markers.c \
	%D%/numbers.h \
	%D%/otf2.c \
	%D%/otf2.h \
	%D%/properties.c \
	%D%/properties.h \
	%D%/record-arguments.h \
	%D%/record-cursor.c \
	%D%/record-rows.h \
	%D%/record-table.c \
	%D%/record-table.h \
	%D%/record-trace.c \
	%D%/record-trace.h \
	%D%/record-values.c \
	%D%/shrink-describe.c \
	%D%/shrink-describe.h \
	%D%/shrink-replace.c \
	%D%/shrink-replace.h \
	%D%/shrink-snapshots.c \
	%D%/shrink-snapshots.h \
	%D%/shrink-transcribe.c \
	%D%/shrink-transcribe.h \
	%D%/shrink.c \
	%D%/stored-writer.c \
	%D%/stored.c \
	%D%/stored.h \
	%D%/versions.c \
	%D%/versions.h \
	%D%/writer.c \
	%D%/writer.h
else
libcommon_a_SOURCES += %D%/absent.c
endif
