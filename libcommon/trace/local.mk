libcommon_a_SOURCES += \
	%D%/batch.h \
	%D%/definitions.c \
	%D%/definitions.h \
	%D%/event.h \
	%D%/format.h \
	%D%/locate.c \
	%D%/locate.h \
	%D%/pending.c \
	%D%/pending.h \
	%D%/roles.c \
	%D%/roles.h \
	%D%/trace.c \
	%D%/trace.h

include %D%/otf1/local.mk
include %D%/otf2/local.mk
include %D%/beads.mk
include %D%/markers.mk
include %D%/shrink.mk
