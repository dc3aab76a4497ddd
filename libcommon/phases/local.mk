libcommon_a_SOURCES += \
	%D%/choice.c \
	%D%/choice.h \
	%D%/clip.c \
	%D%/clip.h \
	%D%/cores.c \
	%D%/cores.h \
	%D%/landmarks.c \
	%D%/landmarks.h \
	%D%/loops.c \
	%D%/loops.h \
	%D%/measure.c \
	%D%/measure.h \
	%D%/median.c \
	%D%/median.h \
	%D%/outline.c \
	%D%/outline.h \
	%D%/patterns.c \
	%D%/patterns.h \
	%D%/phases.c \
	%D%/phases.h \
	%D%/search.c \
	%D%/sequence.c \
	%D%/sequence.h \
	%D%/step.c \
	%D%/variation.c \
	%D%/variation.h
