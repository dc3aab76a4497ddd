libcommon_a_SOURCES += \
	%D%/courier.c \
	%D%/courier.h \
	%D%/diagnostics.c \
	%D%/diagnostics.h \
	%D%/error.c \
	%D%/error.h \
	%D%/i18n.h \
	%D%/idlist.c \
	%D%/idlist.h \
	%D%/idmap.c \
	%D%/idmap.h \
	%D%/number.c \
	%D%/number.h \
	%D%/options.c \
	%D%/options.h \
	%D%/outputs.c \
	%D%/outputs.h \
	%D%/program.c \
	%D%/program.h \
	%D%/progress.c \
	%D%/progress.h \
	%D%/team.c \
	%D%/team.h \
	%D%/text.c \
	%D%/text.h \
	%D%/workers.c \
	%D%/workers.h
