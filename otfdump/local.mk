bin_PROGRAMS += bin/otfdump
bin_otfdump_SOURCES = %D%/main.c
bin_otfdump_LDADD = libotfdump.a $(COMMON_LIBS)

# Everything but main, so that tests can link it.
noinst_LIBRARIES += libotfdump.a
libotfdump_a_SOURCES = \
	%D%/check.c \
	%D%/dump.c \
	%D%/dump.h \
	%D%/flow/calls.c \
	%D%/flow/calls.h \
	%D%/flow/feed.c \
	%D%/flow/feed.h \
	%D%/flow/filter.c \
	%D%/flow/filter.h \
	%D%/flow/merge.c \
	%D%/flow/merge.h \
	%D%/flow/pipeline.c \
	%D%/flow/pipeline.h \
	%D%/message-ends.c \
	%D%/message-ends.h \
	%D%/pick.c \
	%D%/quiet/counts.c \
	%D%/quiet/counts.h \
	%D%/quiet/definitions.c \
	%D%/quiet/definitions.h \
	%D%/quiet/lines.h \
	%D%/quiet/quiet.c \
	%D%/quiet/spool.c \
	%D%/quiet/spool.h \
	%D%/quiet/stable.c \
	%D%/quiet/stable.h \
	%D%/scan.c \
	%D%/selection.c \
	%D%/selection.h \
	%D%/settings.c \
	%D%/settings.h \
	%D%/table/events.c \
	%D%/table/messages.c \
	%D%/table/table.c \
	%D%/table/table.h \
	%D%/timeline/events.c \
	%D%/timeline/limits.c \
	%D%/timeline/limits.h \
	%D%/timeline/markers.c \
	%D%/timeline/messages.c \
	%D%/timeline/timeline.c \
	%D%/timeline/timeline.h \
	%D%/timeline/tracks.c \
	%D%/writers/buffer.c \
	%D%/writers/buffer.h \
	%D%/writers/digits.h \
	%D%/writers/jsonl.c \
	%D%/writers/style.c \
	%D%/writers/style.h \
	%D%/writers/text.c
