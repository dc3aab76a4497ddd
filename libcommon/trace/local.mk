libcommon_a_SOURCES += \
	%D%/batch.h \
	%D%/record-format.h \
	%D%/record.c \
	%D%/record.h \
	%D%/records.c \
	%D%/records.h \
	%D%/definitions.c \
	%D%/definitions.h \
	%D%/event.h \
	%D%/filter.c \
	%D%/filter.h \
	%D%/format.h \
	%D%/locate.c \
	%D%/locate.h \
	%D%/marker-list.c \
	%D%/marker-list.h \
	%D%/markers.c \
	%D%/markers.h \
	%D%/pending.c \
	%D%/pending.h \
	%D%/roles.c \
	%D%/roles.h \
	%D%/shrink.c \
	%D%/shrink.h \
	%D%/shrinker.h \
	%D%/shrunk.c \
	%D%/shrunk.h \
	%D%/staging.c \
	%D%/staging.h \
	%D%/trace.c \
	%D%/tracers.c \
	%D%/tracers.h \
	%D%/trace.h

include %D%/cut/local.mk
include %D%/otf1/local.mk
include %D%/otf2/local.mk
