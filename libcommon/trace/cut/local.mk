libcommon_a_SOURCES += \
	%D%/cut.c \
	%D%/cut.h
