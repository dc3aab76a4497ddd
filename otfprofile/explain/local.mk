libotfprofile_a_SOURCES += \
	%D%/part.c \
	%D%/phases.c \
	%D%/replay.c
