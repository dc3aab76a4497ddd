# One build for everything: each directory adds to these lists in its local.mk.
SUBDIRS = . po

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wno-format-nonliteral \
	-Wstrict-prototypes -Wmissing-prototypes -Wvla
AM_CPPFLAGS = -include config.h -I$(srcdir)/libcommon -I$(srcdir) \
	-DLOCALEDIR='"$(localedir)"' \
	$(GLIB_CFLAGS) $(YAJL_CFLAGS) $(DW_CFLAGS) $(EDIT_CFLAGS) \
	$(MICROHTTPD_CFLAGS) $(ISAL_CFLAGS) \
	$(ZLIB_CFLAGS) $(OTF_CFLAGS) $(OTF2_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNINGS) $(WERROR_CFLAGS) $(SANITIZE_CFLAGS) $(ALIGN_CFLAGS)
ARFLAGS = cr
COMMON_LIBS = libcommon.a $(GLIB_LIBS) $(YAJL_LIBS) $(ISAL_LIBS) \
	$(ZLIB_LIBS) $(OTF_LIBS) $(OTF2_LIBS) $(LIBINTL)

bin_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
noinst_LIBRARIES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
LINT_CPPFLAGS =
TESTS =
UNIT_TESTS =

include libcommon/local.mk
include otfprofile/local.mk
include otfshrink/local.mk
include otfdump/local.mk
include otfdisplay/local.mk
include testsuite/local.mk
include man/local.mk
include doc/local.mk
include build-aux/local.mk
