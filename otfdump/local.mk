bin_PROGRAMS += bin/otfdump
bin_otfdump_SOURCES = %D%/main.c
bin_otfdump_LDADD = libotfdump.a $(COMMON_LIBS)

# Everything but main, so that tests can link it.
noinst_LIBRARIES += libotfdump.a
libotfdump_a_SOURCES = \
	%D%/buffer.c \
	%D%/buffer.h \
	%D%/calls.c \
	%D%/calls.h \
	%D%/check.c \
	%D%/digits.h \
	%D%/dump.c \
	%D%/dump.h \
	%D%/feed.c \
	%D%/feed.h \
	%D%/glossary.c \
	%D%/glossary.h \
	%D%/lines.h \
	%D%/merge.c \
	%D%/merge.h \
	%D%/pick.c \
	%D%/pipeline.c \
	%D%/pipeline.h \
	%D%/quiet.c \
	%D%/settings.c \
	%D%/settings.h \
	%D%/sieve.c \
	%D%/sieve.h \
	%D%/spool.c \
	%D%/spool.h \
	%D%/stable.c \
	%D%/stable.h \
	%D%/style.c \
	%D%/style.h \
	%D%/tally.c \
	%D%/tally.h \
	%D%/writer-jsonl.c \
	%D%/writer-text.c \
	%D%/writer-text.h \
	%D%/writer.c \
	%D%/writer.h
