libcommon_a_SOURCES += \
	%D%/error.c \
	%D%/error.h \
	%D%/i18n.h \
	%D%/number.c \
	%D%/number.h \
	%D%/outputs.c \
	%D%/outputs.h \
	%D%/text.c \
	%D%/text.h
