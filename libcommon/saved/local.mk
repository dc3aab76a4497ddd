libcommon_a_SOURCES += \
	%D%/document.c \
	%D%/document.h \
	%D%/read.c \
	%D%/read-report.c \
	%D%/read-report.h \
	%D%/read-table.c \
	%D%/read-table.h \
	%D%/saved.h \
	%D%/schema.c \
	%D%/schema.h \
	%D%/write.c
