libcommon_a_SOURCES += \
	%D%/otf1/rewrite-definitions.c \
	%D%/otf1/rewrite-markers.c \
	%D%/otf1/rewrite.h \
	%D%/otf1/shrink.c \
	%D%/otf1/sieve.c \
	%D%/otf1/sieve.h \
	%D%/shrink.c \
	%D%/shrink.h \
	%D%/shrinker.h \
	%D%/staging.c \
	%D%/staging.h
