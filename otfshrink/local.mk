bin_PROGRAMS += bin/otfshrink
bin_otfshrink_SOURCES = %D%/main.c
bin_otfshrink_LDADD = libotfshrink.a $(COMMON_LIBS)

# Everything but main, so that tests can link it.
noinst_LIBRARIES += libotfshrink.a
libotfshrink_a_SOURCES = \
	%D%/cutting.c \
	%D%/cutting.h \
	%D%/listing.c \
	%D%/listing.h \
	%D%/map.c \
	%D%/map.h \
	%D%/plan.c \
	%D%/plan.h \
	%D%/settings.c \
	%D%/settings.h
