%C%_mktrace_SOURCES += \
	%D%/writer_otf.c \
	%D%/writers.c \
	%D%/writers.h
