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

include %D%/names.mk
include %D%/trace.mk
include %D%/util.mk
include %D%/view.mk

if HAVE_CHECK
check_PROGRAMS += $(UNIT_TESTS)
TESTS += $(UNIT_TESTS)
endif
