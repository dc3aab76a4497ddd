libcommon_a_SOURCES += \
	%D%/context.c \
	%D%/context.h \
	%D%/events.c \
	%D%/fast-avx2.c \
	%D%/fast-loop.h \
	%D%/fast-portable.c \
	%D%/fast-sse2.c \
	%D%/fast.c \
	%D%/fast.h \
	%D%/inflater.h \
	%D%/layout.c \
	%D%/layout.h \
	%D%/line.c \
	%D%/line.h \
	%D%/master.c \
	%D%/master.h \
	%D%/notes.c \
	%D%/notes.h \
	%D%/otf1.c \
	%D%/otf1.h \
	%D%/records.c \
	%D%/records.h \
	%D%/resolve.c \
	%D%/resolve.h \
	%D%/source.c \
	%D%/source.h \
	%D%/summaries.c \
	%D%/text.c \
	%D%/text.h \
	%D%/tokens.c \
	%D%/tokens.h

if HAVE_ISAL
libcommon_a_SOURCES += %D%/inflater-isal.c
else
libcommon_a_SOURCES += %D%/inflater-zlib.c
endif
