include %D%/unit/local.mk
include %D%/generator/local.mk
include %D%/bench/local.mk
include %D%/fuzz/local.mk
include %D%/otfprofile-mpi/local.mk

# pytest finds the program tests by itself, so they are not listed anywhere.
TESTS += %D%/programs
AM_TESTS_ENVIRONMENT = \
	OTFUTILS_BUILD='$(abs_top_builddir)' OTFUTILS_TRACES='$(abs_top_srcdir)/%D%/traces' \
	PYTEST='$(PYTEST)'; export OTFUTILS_BUILD OTFUTILS_TRACES PYTEST;
EXTRA_DIST += %D%/main-jobs %D%/programs %D%/pytest.ini %D%/traces
CLEANFILES += %D%/programs.xml

installcheck-local: $(check_PROGRAMS)
	$(AM_TESTS_ENVIRONMENT) OTFUTILS_BIN='$(DESTDIR)$(bindir)' $(srcdir)/%D%/programs

# Everything here that is not compiled is distributed without being listed.
dist-hook: dist-testsuite
.PHONY: dist-testsuite
dist-testsuite:
	(cd $(srcdir) && find %D% -type f ! -path '%D%/traces/*' \( -name '*.py' -o -name '*.md' \
		-o -name '*.js' -o -path '*/data/*' \) -print0 | tar -cf - --null -T -) \
		| tar -xf - -C $(distdir)
