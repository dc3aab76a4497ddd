libcommon_a_SOURCES += \
	%D%/graph.c \
	%D%/graph.h \
	%D%/measure.c \
	%D%/replay.c \
	%D%/replay.h \
	%D%/segments.c \
	%D%/segments.h \
	%D%/shares.c \
	%D%/shares.h \
	%D%/walk.c \
	%D%/walk.h
