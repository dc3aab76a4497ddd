libotfprofile_a_SOURCES += \
	%D%/assets.h \
	%D%/data-bins.c \
	%D%/data-calls.c \
	%D%/data-matrix.c \
	%D%/data-report.c \
	%D%/data-timeline.c \
	%D%/data.c \
	%D%/data.h \
	%D%/document.c \
	%D%/document.h \
	%D%/feature.c \
	%D%/outliers.c \
	%D%/outliers.h \
	%D%/parts.c \
	%D%/parts.h \
	%D%/timeline/bins.c \
	%D%/timeline/bins.h \
	%D%/timeline/call-list.c \
	%D%/timeline/call-list.h \
	%D%/timeline/closeup.c \
	%D%/timeline/closeup.h \
	%D%/timeline/curves.c \
	%D%/timeline/curves.h \
	%D%/timeline/describe.c \
	%D%/timeline/links.c \
	%D%/timeline/links.h \
	%D%/timeline/recorder.c \
	%D%/timeline/recorder.h \
	%D%/timeline/search.c \
	%D%/timeline/search.h \
	%D%/timeline/tile-json.c \
	%D%/timeline/tile.c \
	%D%/timeline/tile.h \
	%D%/timeline/timeline.c \
	%D%/timeline/timeline.h
nodist_libotfprofile_a_SOURCES = %D%/assets.c

# They are joined in this order, so a script uses at load only what those above it define.
page_files = \
	$(srcdir)/%D%/page/theme.css \
	$(srcdir)/%D%/page/layout.css \
	$(srcdir)/%D%/page/controls.css \
	$(srcdir)/%D%/page/tables.css \
	$(srcdir)/%D%/page/charts.css \
	$(srcdir)/%D%/page/timeline.css \
	$(srcdir)/%D%/page/print.css \
	$(srcdir)/%D%/page/data.js \
	$(srcdir)/%D%/page/format.js \
	$(srcdir)/%D%/page/dom.js \
	$(srcdir)/%D%/page/address.js \
	$(srcdir)/%D%/page/controls.js \
	$(srcdir)/%D%/page/tooltip.js \
	$(srcdir)/%D%/page/server.js \
	$(srcdir)/%D%/page/scope.js \
	$(srcdir)/%D%/page/colours.js \
	$(srcdir)/%D%/page/grid.js \
	$(srcdir)/%D%/page/boxes.js \
	$(srcdir)/%D%/page/report-chart.js \
	$(srcdir)/%D%/page/report-table.js \
	$(srcdir)/%D%/page/report-omissions.js \
	$(srcdir)/%D%/page/bins.js \
	$(srcdir)/%D%/page/time-chart.js \
	$(srcdir)/%D%/page/overview.js \
	$(srcdir)/%D%/page/profile-tree.js \
	$(srcdir)/%D%/page/profile-columns.js \
	$(srcdir)/%D%/page/profile-processes.js \
	$(srcdir)/%D%/page/profile-rows.js \
	$(srcdir)/%D%/page/profile-table.js \
	$(srcdir)/%D%/page/profile-pies.js \
	$(srcdir)/%D%/page/profile.js \
	$(srcdir)/%D%/page/flame.js \
	$(srcdir)/%D%/page/matrix.js \
	$(srcdir)/%D%/page/timeline-tiles.js \
	$(srcdir)/%D%/page/timeline-scene.js \
	$(srcdir)/%D%/page/timeline-pixels.js \
	$(srcdir)/%D%/page/timeline-paint.js \
	$(srcdir)/%D%/page/timeline-links.js \
	$(srcdir)/%D%/page/timeline-strip.js \
	$(srcdir)/%D%/page/timeline-selection.js \
	$(srcdir)/%D%/page/timeline-search.js \
	$(srcdir)/%D%/page/timeline-input.js \
	$(srcdir)/%D%/page/timeline.js \
	$(srcdir)/%D%/page/main.js

%D%/assets.c: $(srcdir)/build-aux/embed-page $(srcdir)/%D%/local.mk $(page_files)
	$(AM_V_GEN)$(MKDIR_P) %D% && $(srcdir)/build-aux/embed-page $(page_files) >$@.new && mv $@.new $@

CLEANFILES += %D%/assets.c
EXTRA_DIST += build-aux/embed-page $(page_files) \
	%D%/page/.eslintrc.json %D%/page/types.d.ts %D%/page/jsconfig.json
