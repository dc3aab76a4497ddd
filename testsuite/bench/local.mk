# make bench [ONLY='TOPIC...'] [TRACES='TRACE...'] [RUNS=N] [PEERS=DIRECTORY]
# A topic is a module in topics/. Generated traces are kept until "make clean".
RUNS = 3
PEERS = /usr/bin

EXTRA_DIST += %D%/zfix.c
CLEANFILES += %D%/zfix.so

%D%/zfix.so: %D%/zfix.c
	$(AM_V_CC)$(MKDIR_P) %D% && $(CC) -D_GNU_SOURCE -O2 -shared -fPIC -o $@ $(srcdir)/%D%/zfix.c -lz

BENCH_NEEDS = testsuite/generator/mktrace$(EXEEXT) %D%/zfix.so

.PHONY: bench clean-bench
bench: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) all-am $(BENCH_NEEDS)
	@OTFUTILS_BUILD='$(abs_top_builddir)' PYTHONPATH='$(abs_top_srcdir)/testsuite' \
		$(PYTHON) -B -m bench --runs $(RUNS) --peers $(PEERS) --only $(ONLY) --traces $(TRACES)

clean-local: clean-bench
clean-bench:
	rm -rf %D%/release %D%/traces %D%/scratch
