libcommon_a_SOURCES += \
	%D%/bead-format.h \
	%D%/bead.c \
	%D%/bead.h \
	%D%/beads.c \
	%D%/beads.h \
	%D%/otf1/bead-cursor.c \
	%D%/otf1/bead-cursor.h \
	%D%/otf1/bead-kinds.c \
	%D%/otf1/bead-kinds.h \
	%D%/otf1/bead-trace.c \
	%D%/otf1/bead-trace.h \
	%D%/otf1/bead-values.c \
	%D%/otf1/bead-values.h \
	%D%/otf1/z-blocks.c \
	%D%/otf1/z-blocks.h

if HAVE_OTF2
libcommon_a_SOURCES += \
	%D%/otf2/bead-cursor.c \
	%D%/otf2/bead-records.c \
	%D%/otf2/bead-records.h \
	%D%/otf2/bead-rows.h \
	%D%/otf2/bead-trace.c \
	%D%/otf2/bead-trace.h \
	%D%/otf2/bead-values.c
endif
