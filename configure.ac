AC_PREREQ([2.69])
AC_INIT([otfutils], [0.2.0])
AC_CONFIG_SRCDIR([libcommon/local.mk])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar dist-xz no-dist-gzip])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AM_GNU_GETTEXT([external], [need-ngettext])
AM_GNU_GETTEXT_VERSION([0.19.8])

AC_CHECK_TYPE([unsigned __int128], [],
  [AC_MSG_ERROR([sums of ticks need 128-bit integers: use GCC or Clang on a 64-bit machine])])

dnl Libraries
AC_SEARCH_LIBS([log2], [m])
AC_SEARCH_LIBS([__cxa_demangle], [stdc++ c++abi], [],
  [AC_MSG_ERROR([demangling C++ names needs libstdc++ or libc++abi])])
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68])
PKG_CHECK_MODULES([YAJL], [yajl >= 2.0])
PKG_CHECK_MODULES([DW], [libdw libelf])
PKG_CHECK_MODULES([EDIT], [libedit])

dnl OTFUTILS_OPTIONAL(NAME, MODULE, HELP): --with-NAME, the variable have_NAME, and the automake
dnl conditional and C macro HAVE_NAME, for a pkg-config module that is used if it is there.
AC_DEFUN([OTFUTILS_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [$3])], [], [with_$1=check])
  have_$1=no
  AS_IF([test "$with_$1" != no], [PKG_CHECK_MODULES(m4_toupper([$1]), [$2], [have_$1=yes], [:])])
  AS_IF([test "$with_$1$have_$1" = yesno], [AC_MSG_ERROR([--with-$1: $2 was not found])])
  AS_IF([test "$have_$1" = yes], [AC_DEFINE(m4_toupper([HAVE_$1]), [1], [Build with $2.])])
  AM_CONDITIONAL(m4_toupper([HAVE_$1]), [test "$have_$1" = yes])])

OTFUTILS_OPTIONAL([otf2], [otf2 >= 3.0], [do not read OTF2 traces])
OTFUTILS_OPTIONAL([isal], [libisal], [inflate with zlib, at half the speed])
PKG_CHECK_MODULES([ZLIB], [zlib])
OTFUTILS_OPTIONAL([microhttpd], [libmicrohttpd >= 0.9.71], [build otfprofile without --serve])
: ${MPI_MODULE=mpi-c}
AC_ARG_VAR([MPI_MODULE], [the pkg-config module of the MPI library (default: mpi-c)])
OTFUTILS_OPTIONAL([mpi], [$MPI_MODULE], [do not build otfprofile-mpi])

AC_PATH_PROG([OTFCONFIG], [otfconfig])
AS_IF([test -z "$OTFCONFIG"],
  [AC_MSG_ERROR([otfconfig was not found: install libotf (Debian: libopen-trace-format-dev)])])
AC_SUBST([OTF_CFLAGS], [`$OTFCONFIG --includes | sed 's/^-I/-isystem /'`])
AC_SUBST([OTF_LIBS], [`$OTFCONFIG --libs`])

dnl Manual pages: made here if possible, else those of the tarball
AC_PATH_PROG([LOWDOWN], [lowdown])
AM_CONDITIONAL([HAVE_LOWDOWN], [test -n "$LOWDOWN"])
AM_CONDITIONAL([INSTALL_MANUAL], [test -n "$LOWDOWN" || test -f "$srcdir/man/otfprofile.1"])

dnl Intel's cores from Skylake to Cascade Lake decode a jump slowly if it meets a 32-byte boundary,
dnl which costs the loops that read events a tenth of their speed.
AS_CASE([$CFLAGS], [*-O2*|*-O3*], [
  AC_MSG_CHECKING([whether the assembler can align jumps])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS -Wa,-mbranches-within-32B-boundaries"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM()],
    [AC_SUBST([ALIGN_CFLAGS], [-Wa,-mbranches-within-32B-boundaries]) AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])])
  CFLAGS=$saved_CFLAGS])

dnl Tests
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_PATH_PROGS([PYTEST], [pytest-3 pytest])
AC_ARG_VAR([PYTHON], [the Python that runs "make bench"])
# The distribution's own comes first, since it has the packaged modules.
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin$PATH_SEPARATOR$PATH])

dnl Switches for developers
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])
AC_ARG_ENABLE([sanitize],
  [AS_HELP_STRING([--enable-sanitize=LIST], [build with sanitizers: address,undefined or thread])])
AS_CASE([${enable_sanitize:-no}], [no], [], [yes], [sanitizers=address,undefined],
  [sanitizers=$enable_sanitize])
AS_IF([test -n "$sanitizers"], [AC_SUBST([SANITIZE_CFLAGS],
  ["-fsanitize=$sanitizers -fno-sanitize-recover=all -fno-omit-frame-pointer"])])

AC_CONFIG_FILES([Makefile po/Makefile.in])
AC_OUTPUT
