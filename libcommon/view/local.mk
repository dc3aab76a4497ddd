libcommon_a_SOURCES += \
	%D%/csv.c \
	%D%/csv.h \
	%D%/date.c \
	%D%/date.h \
	%D%/json.c \
	%D%/json.h \
	%D%/lookup.c \
	%D%/lookup.h \
	%D%/markdown.c \
	%D%/markdown.h \
	%D%/names.c \
	%D%/names.h \
	%D%/report-json.c \
	%D%/report-json.h \
	%D%/report.c \
	%D%/report.h \
	%D%/signature.c \
	%D%/signature.h \
	%D%/table.c \
	%D%/table.h \
	%D%/terminal-text.c \
	%D%/terminal-text.h \
	%D%/terminal.c \
	%D%/terminal.h \
	%D%/units.c \
	%D%/units.h
