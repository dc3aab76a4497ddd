bin_PROGRAMS += bin/otfshrink
bin_otfshrink_SOURCES = \
	%D%/listing.c \
	%D%/listing.h \
	%D%/main.c \
	%D%/map.c \
	%D%/map.h \
	%D%/plan.c \
	%D%/plan.h \
	%D%/settings.c \
	%D%/settings.h
bin_otfshrink_LDADD = $(COMMON_LIBS)
