# Everything but main, so that the unit tests can link it.
noinst_LIBRARIES += libotfprofile.a
libotfprofile_a_SOURCES = \
	%D%/command.c \
	%D%/command.h \
	%D%/csv.c \
	%D%/csv.h \
	%D%/features.c \
	%D%/features.h \
	%D%/job.c \
	%D%/job.h \
	%D%/run.c \
	%D%/run.h \
	%D%/settings.c \
	%D%/settings.h
PROFILE_LIBS = libotfprofile.a $(COMMON_LIBS) $(MICROHTTPD_LIBS)

bin_PROGRAMS += bin/otfprofile
bin_otfprofile_SOURCES = %D%/main.c
bin_otfprofile_LDADD = $(PROFILE_LIBS)

include %D%/report/local.mk
include %D%/waits/local.mk
include %D%/explain/local.mk
include %D%/cluster/local.mk
include %D%/irregular/local.mk
include %D%/json/local.mk
include %D%/html/local.mk
include %D%/serve/local.mk
include %D%/mpi/local.mk
