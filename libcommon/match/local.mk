libcommon_a_SOURCES += \
	%D%/collectives.c \
	%D%/faults.c \
	%D%/kinds.c \
	%D%/kinds.h \
	%D%/marks.c \
	%D%/marks.h \
	%D%/match.h \
	%D%/messages.c \
	%D%/pairing.c \
	%D%/pairing.h \
	%D%/queue.c \
	%D%/records.c \
	%D%/records.h \
	%D%/rosters.c \
	%D%/rosters.h \
	%D%/states.c \
	%D%/states.h \
	%D%/trust.c \
	%D%/vector.h \
	%D%/waiting.c \
	%D%/waiting.h
