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

if HAVE_OTF2
libcommon_a_SOURCES += \
	%D%/otf2/properties.c \
	%D%/otf2/properties.h \
	%D%/otf2/shrink-describe.c \
	%D%/otf2/shrink-describe.h \
	%D%/otf2/shrink-replace.c \
	%D%/otf2/shrink-replace.h \
	%D%/otf2/shrink-transcribe.c \
	%D%/otf2/shrink-transcribe.h \
	%D%/otf2/shrink.c
endif
