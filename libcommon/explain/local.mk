libcommon_a_SOURCES += \
	%D%/assumptions.c \
	%D%/assumptions.h \
	%D%/blind-spots.c \
	%D%/blind-spots.h \
	%D%/causes.c \
	%D%/causes.h \
	%D%/explanation.c \
	%D%/explanation.h \
	%D%/gaps.c \
	%D%/gaps.h \
	%D%/usage.c \
	%D%/usage.h \
	%D%/what-if.c \
	%D%/what-if.h \
	%D%/work.c
