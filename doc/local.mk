# Every page here is distributed and installed without being listed.
EXTRA_DIST += %D%
dist_doc_DATA = NEWS README.md

install-data-local: install-manual
uninstall-local: uninstall-manual
.PHONY: install-manual uninstall-manual
install-manual:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/%D%'
	$(INSTALL_DATA) $(srcdir)/%D%/*.md $(srcdir)/%D%/*.png '$(DESTDIR)$(docdir)/%D%'
uninstall-manual:
	for page in $(srcdir)/%D%/*.md $(srcdir)/%D%/*.png; do \
		rm -f "$(DESTDIR)$(docdir)/%D%/$${page##*/}"; done
