# Each manual page is converted from its page in doc/. The tarball holds them, so it needs no
# converter.
PROGRAM_PAGES = %D%/otfdisplay.1 %D%/otfdump.1 %D%/otfprofile.1 %D%/otfshrink.1
MANUAL_PAGES = $(PROGRAM_PAGES) %D%/otfprofile-mpi.1 %D%/otfutils.7
EXTRA_DIST += $(MANUAL_PAGES) %D%/convert

if INSTALL_MANUAL
man1_MANS = $(PROGRAM_PAGES)
if HAVE_MPI
man1_MANS += %D%/otfprofile-mpi.1
endif
notrans_man7_MANS = %D%/otfutils.7
endif

if HAVE_LOWDOWN
CLEANFILES += $(MANUAL_PAGES)
%D%/otfdisplay.1: doc/otfdisplay.md
%D%/otfdump.1: doc/otfdump.md
%D%/otfprofile.1: doc/otfprofile.md
%D%/otfprofile-mpi.1: doc/otfprofile-mpi.md
%D%/otfshrink.1: doc/otfshrink.md
%D%/otfutils.7: doc/otfutils.md

$(MANUAL_PAGES): %D%/convert configure.ac
	$(AM_V_GEN)$(MKDIR_P) %D% && name=`basename $@` && \
	$(srcdir)/%D%/convert $(LOWDOWN) '$(PACKAGE_STRING)' $$name $(srcdir)/doc/$${name%.*}.md \
		>$@.new && mv $@.new $@
endif
