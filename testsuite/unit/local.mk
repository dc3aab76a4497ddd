# A unit test is a name in UNIT_TESTS, and a file NAME.c that defines test_suite(): see unit.h.
# A test made of several files also sets its _SOURCES.
UNIT_TESTS += \
	%D%/cluster \
	%D%/irregular \
	%D%/names \
	%D%/otf-events \
	%D%/otf-records \
	%D%/saved \
	%D%/scan \
	%D%/util \
	%D%/view-pdf \
	%D%/view-terminal \
	%D%/view-units

if HAVE_OTF2
UNIT_TESTS += %D%/otf2-decoder
endif
%C%_otf2_decoder_SOURCES = %D%/otf2-decoder.c %D%/otf2-oracle.c %D%/otf2-random.c \
	%D%/otf2-random.h %D%/otf2-swap.c

%C%_otf_events_SOURCES = %D%/otf-events.c %D%/otf-sample.c %D%/otf-sample.h
%C%_otf_records_SOURCES = %D%/otf-records.c %D%/otf-sample.c %D%/otf-sample.h
%C%_scan_SOURCES = %D%/scan.c %D%/otf-sample.c %D%/otf-sample.h
%C%_view_pdf_SOURCES = %D%/view-pdf.c %D%/view-samples.c %D%/view-samples.h
%C%_view_terminal_SOURCES = %D%/view-terminal.c %D%/view-samples.c %D%/view-samples.h

if HAVE_CHECK
check_LIBRARIES += %D%/libunit.a
endif
%C%_libunit_a_SOURCES = %D%/main.c %D%/unit.h

UNIT_LIBS = %D%/libunit.a $(PROFILE_LIBS) $(CHECK_LIBS)
# The default for programs that name no libraries of their own: the unit tests.
LDADD = $(UNIT_LIBS)

if HAVE_CHECK
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)
endif
