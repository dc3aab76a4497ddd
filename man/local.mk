# A page is made of the program's --help and its .x file. The tarball holds the pages, so it needs
# no help2man. otfprofile-mpi's comes from otfprofile's help: a build machine may not run MPI.
MANUAL_PAGES = %D%/otfdisplay.1 %D%/otfdump.1 %D%/otfprofile.1 %D%/otfshrink.1
ALL_MANUAL_PAGES = $(MANUAL_PAGES) %D%/otfprofile-mpi.1
EXTRA_DIST += $(ALL_MANUAL_PAGES) $(ALL_MANUAL_PAGES:.1=.x) %D%/common.x

if INSTALL_MANUAL
man1_MANS = $(MANUAL_PAGES)
if HAVE_MPI
man1_MANS += %D%/otfprofile-mpi.1
endif
endif

if HAVE_HELP2MAN
CLEANFILES += $(ALL_MANUAL_PAGES)
$(ALL_MANUAL_PAGES): %D%/common.x
%D%/otfdisplay.1: bin/otfdisplay$(EXEEXT)
%D%/otfdump.1: bin/otfdump$(EXEEXT)
%D%/otfprofile.1 %D%/otfprofile-mpi.1: bin/otfprofile$(EXEEXT)
%D%/otfshrink.1: bin/otfshrink$(EXEEXT)

.x.1:
	$(AM_V_GEN)$(MKDIR_P) %D% && cat $< $(srcdir)/%D%/common.x >$@.include && \
	$(HELP2MAN) --no-info --source='$(PACKAGE_STRING)' --include=$@.include --output=$@ \
		bin/`basename $@ .1 | sed 's/-mpi$$//'` && rm $@.include
endif
