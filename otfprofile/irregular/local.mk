libotfprofile_a_SOURCES += \
	%D%/distribution.c \
	%D%/distribution.h \
	%D%/filterable.c \
	%D%/filterable.h \
	%D%/feature.c \
	%D%/forecast.c \
	%D%/forecast.h \
	%D%/jitter.c \
	%D%/jitter.h \
	%D%/longest.c \
	%D%/longest.h \
	%D%/marking.c \
	%D%/marking.h \
	%D%/patterns.c \
	%D%/patterns.h \
	%D%/periodic.c \
	%D%/periodic.h \
	%D%/section.c \
	%D%/section.h \
	%D%/survey.c \
	%D%/survey.h \
	%D%/tables.c \
	%D%/tables.h \
	%D%/timing.c \
	%D%/timing.h \
	%D%/verdict.c \
	%D%/verdict.h
