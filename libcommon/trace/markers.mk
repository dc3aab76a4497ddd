# What is written for the tools around a trace: markers for viewers, and filters for tracers.
libcommon_a_SOURCES += \
	%D%/filter.c \
	%D%/filter.h \
	%D%/markers.c \
	%D%/markers.h \
	%D%/otf1/filter.c \
	%D%/otf1/markers.c \
	%D%/otf2/filter.c

if HAVE_OTF2
libcommon_a_SOURCES += %D%/otf2/markers.c
endif
