# A unit test is one line in any makefile fragment,
#
#     UNIT_TESTS += testsuite/unit/NAME
#
# and a file testsuite/unit/NAME.c that defines test_suite(): see unit.h. A test made of several
# files also sets testsuite_unit_NAME_SOURCES.

if HAVE_CHECK
check_LIBRARIES += %D%/libunit.a
endif
%C%_libunit_a_SOURCES = %D%/main.c %D%/unit.h

UNIT_LIBS = %D%/libunit.a libotfprofile.a $(COMMON_LIBS) $(CHECK_LIBS)
# The default for programs that name no libraries of their own: the unit tests.
LDADD = $(UNIT_LIBS)

# Unit tests of function names.
UNIT_TESTS += %D%/names

# Unit tests of libcommon/trace.
UNIT_TESTS += %D%/otf-events %D%/otf-records
%C%_otf_events_SOURCES = %D%/otf-events.c %D%/otf-sample.c %D%/otf-sample.h
%C%_otf_records_SOURCES = %D%/otf-records.c %D%/otf-sample.c %D%/otf-sample.h

UNIT_TESTS += %D%/scan
%C%_scan_SOURCES = %D%/scan.c %D%/otf-sample.c %D%/otf-sample.h

# Unit tests of libcommon/util.
UNIT_TESTS += %D%/util

# Unit tests of libcommon/view, and of the writers of reports.
UNIT_TESTS += %D%/view-pdf %D%/view-terminal %D%/view-units
%C%_view_pdf_SOURCES = %D%/view-pdf.c %D%/view-samples.c %D%/view-samples.h
%C%_view_terminal_SOURCES = %D%/view-terminal.c %D%/view-samples.c %D%/view-samples.h

if HAVE_CHECK
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)
endif
