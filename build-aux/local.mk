EXTRA_DIST += .ci/run .clang-format .clang-tidy .flake8 mypy.ini debian \
	%D%/check %D%/check-tarball %D%/completion.bash %D%/fuzz %D%/install-packages %D%/lint %D%/otfutils.spec \
	%D%/quickstart %D%/sources %D%/spack %D%/translations

completiondir = $(datadir)/bash-completion/completions
installed_names = printf '%s\n' $(bin_PROGRAMS) | sed -e 's,.*/,,' -e '$(transform)'

install-data-local: install-completions
uninstall-local: uninstall-completions
.PHONY: install-completions uninstall-completions
install-completions:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for name in `$(installed_names)`; do \
		$(INSTALL_DATA) $(srcdir)/%D%/completion.bash "$(DESTDIR)$(completiondir)/$$name" || exit; done
uninstall-completions:
	for name in `$(installed_names)`; do rm -f "$(DESTDIR)$(completiondir)/$$name"; done

# For lint. A directory whose sources need more flags adds them to LINT_CPPFLAGS.
.PHONY: built-sources print-lint-flags
built-sources: config.h $(BUILT_SOURCES)
print-lint-flags:
	@printf "'%s' " $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(LINT_CPPFLAGS) $(CPPFLAGS) -std=c11

# For check. GLib's headers are a third of the work on a small file. If this exists, GCC reads it in
# place of config.h.
CLEANFILES += config.h.gch
config.h.gch: config.h
	$(AM_V_GEN)echo '#include <glib.h>' >precompiled.h && \
		$(COMPILE) -x c-header -o $@ precompiled.h && rm precompiled.h
