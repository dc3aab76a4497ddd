libotfprofile_a_SOURCES += %D%/serve.h

if HAVE_MICROHTTPD
libotfprofile_a_SOURCES += \
	%D%/answers.c \
	%D%/answers.h \
	%D%/guards.c \
	%D%/guards.h \
	%D%/narrow.c \
	%D%/serve.c \
	%D%/server.c \
	%D%/server.h
else
libotfprofile_a_SOURCES += %D%/absent.c
endif
