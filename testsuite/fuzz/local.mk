# Each target is a program that replays files. Linked with -fsanitize=fuzzer, as build-aux/fuzz
# does, it gets libFuzzer's main instead of the one in replay.c.

check_LIBRARIES += %D%/libfuzz.a
%C%_libfuzz_a_SOURCES = \
	%D%/bundle.c \
	%D%/bundle.h \
	%D%/fuzz.c \
	%D%/fuzz.h \
	%D%/mutate.c \
	%D%/mutate.h \
	%D%/replay.c

check_PROGRAMS += %D%/commands %D%/dump %D%/filter %D%/map %D%/profile %D%/saved
%C%_commands_LDADD = %D%/libfuzz.a libotfdisplay.a $(COMMON_LIBS) $(DW_LIBS)
%C%_dump_LDADD = %D%/libfuzz.a libotfdump.a $(COMMON_LIBS)
%C%_filter_LDADD = %D%/libfuzz.a $(COMMON_LIBS)
%C%_map_LDADD = %D%/libfuzz.a libotfshrink.a $(COMMON_LIBS)
%C%_profile_LDADD = %D%/libfuzz.a $(PROFILE_LIBS)
%C%_saved_LDADD = %D%/libfuzz.a libotfdisplay.a $(COMMON_LIBS) $(DW_LIBS)

check_PROGRAMS += %D%/quantity
%C%_quantity_LDADD = %D%/libfuzz.a $(COMMON_LIBS)

if HAVE_OTF2
check_PROGRAMS += %D%/otf2
endif
%C%_otf2_LDADD = %D%/libfuzz.a $(COMMON_LIBS)
