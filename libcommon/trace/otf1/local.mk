libcommon_a_SOURCES += \
	%D%/events.c \
	%D%/fast-avx2.c \
	%D%/fast-loop.h \
	%D%/fast-portable.c \
	%D%/fast-sse2.c \
	%D%/fast.c \
	%D%/fast.h \
	%D%/filter.c \
	%D%/garbage.c \
	%D%/inflater.h \
	%D%/layout.c \
	%D%/layout.h \
	%D%/line.c \
	%D%/line.h \
	%D%/lowering.c \
	%D%/lowering.h \
	%D%/markers.c \
	%D%/master.c \
	%D%/master.h \
	%D%/notes.c \
	%D%/notes.h \
	%D%/otf1.c \
	%D%/otf1.h \
	%D%/prefetch.c \
	%D%/prefetch.h \
	%D%/reader.c \
	%D%/reader.h \
	%D%/record-cursor.c \
	%D%/record-cursor.h \
	%D%/record-table.c \
	%D%/record-table.h \
	%D%/record-trace.c \
	%D%/record-values.c \
	%D%/resolve.c \
	%D%/resolve.h \
	%D%/rewrite-definitions.c \
	%D%/rewrite-file.c \
	%D%/rewrite-file.h \
	%D%/rewrite-markers.c \
	%D%/rewrite-snapshots.c \
	%D%/rewrite.h \
	%D%/shrink.c \
	%D%/source.c \
	%D%/source.h \
	%D%/stored-writer.c \
	%D%/stored.c \
	%D%/stored.h \
	%D%/summaries.c \
	%D%/text.c \
	%D%/text.h \
	%D%/tokens.c \
	%D%/tokens.h \
	%D%/z-format.h

if HAVE_ISAL
libcommon_a_SOURCES += %D%/inflater-isal.c
else
libcommon_a_SOURCES += %D%/inflater-zlib.c
endif
