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
	%D%/flow/merge.c \
	%D%/flow/merge.h \
	%D%/flow/pipeline.c \
	%D%/flow/pipeline.h \
	%D%/flow/sieve.c \
	%D%/flow/sieve.h \
	%D%/pick.c \
	%D%/quiet/glossary.c \
	%D%/quiet/glossary.h \
	%D%/quiet/lines.h \
	%D%/quiet/quiet.c \
	%D%/quiet/spool.c \
	%D%/quiet/spool.h \
	%D%/quiet/stable.c \
	%D%/quiet/stable.h \
	%D%/quiet/tally.c \
	%D%/quiet/tally.h \
	%D%/settings.c \
	%D%/settings.h \
	%D%/timeline/events.c \
	%D%/timeline/limits.c \
	%D%/timeline/limits.h \
	%D%/timeline/markers.c \
	%D%/timeline/messages.c \
	%D%/timeline/timeline.c \
	%D%/timeline/timeline.h \
	%D%/timeline/tracks.c \
	%D%/writer.c \
	%D%/writer.h \
	%D%/writers/buffer.c \
	%D%/writers/buffer.h \
	%D%/writers/digits.h \
	%D%/writers/jsonl.c \
	%D%/writers/style.c \
	%D%/writers/style.h \
	%D%/writers/text.c \
	%D%/writers/text.h
