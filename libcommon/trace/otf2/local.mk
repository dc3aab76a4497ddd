if HAVE_OTF2
libcommon_a_SOURCES += \
	%D%/anchor.c \
	%D%/anchor.h \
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
	%D%/otf2.c \
	%D%/otf2.h \
	%D%/records-calls.c \
	%D%/records-clock.c \
	%D%/records-communication.c \
	%D%/records-counting.c \
	%D%/records-io.c \
	%D%/records-metrics.c
else
libcommon_a_SOURCES += %D%/absent.c
endif
