libcommon_a_SOURCES += \
	%D%/report.c \
	%D%/report.h \
	%D%/table.c \
	%D%/table.h \
	%D%/units.c \
	%D%/units.h
