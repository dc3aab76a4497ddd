libotfprofile_a_SOURCES += \
	%D%/about.c \
	%D%/analysis.c \
	%D%/analysis.h \
	%D%/balance.c \
	%D%/calltree.c \
	%D%/charts.c \
	%D%/charts.h \
	%D%/collectives.c \
	%D%/counters.c \
	%D%/files.c \
	%D%/functions.c \
	%D%/health.c \
	%D%/matrix.c \
	%D%/messages.c \
	%D%/messages.h \
	%D%/partition.c \
	%D%/partition.h \
	%D%/processes.c \
	%D%/ranking.c \
	%D%/ranking.h \
	%D%/run.c \
	%D%/shares.c \
	%D%/shrunk.c \
	%D%/shrunk.h \
	%D%/sizes.c \
	%D%/topic.h \
	%D%/transfers.c
