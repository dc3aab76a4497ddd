%C%_mktrace_SOURCES += \
	%D%/writer_otf.c \
	%D%/writers.c \
	%D%/writers.h

if HAVE_OTF2
%C%_mktrace_SOURCES += %D%/writer_otf2.c
endif
