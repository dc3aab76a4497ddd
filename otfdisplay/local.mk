# Everything but main, so that tests can link it.
noinst_LIBRARIES += libotfdisplay.a
libotfdisplay_a_SOURCES = \
	%D%/session.c \
	%D%/session.h \
	%D%/commands/prompt.c \
	%D%/commands/prompt.h \
	%D%/commands/script.c \
	%D%/commands/script.h \
	%D%/commands/settings.c \
	%D%/commands/settings.h \
	%D%/commands/table.c \
	%D%/commands/table.h \
	%D%/compare/changes.c \
	%D%/compare/condition.c \
	%D%/compare/condition.h \
	%D%/compare/figures.c \
	%D%/compare/figures.h \
	%D%/compare/gate.c \
	%D%/compare/model.c \
	%D%/compare/model.h \
	%D%/compare/parts.c \
	%D%/compare/parts.h \
	%D%/compare/predict.c \
	%D%/compare/references.c \
	%D%/compare/references.h \
	%D%/compare/run.c \
	%D%/compare/run.h \
	%D%/compare/scaling.c \
	%D%/compare/verdict.c \
	%D%/compare/verdict.h \
	%D%/data/catalog.c \
	%D%/data/catalog.h \
	%D%/data/choice.c \
	%D%/data/choice.h \
	%D%/data/executable.c \
	%D%/data/executable.h \
	%D%/data/input.c \
	%D%/data/input.h \
	%D%/data/metric.c \
	%D%/data/metric.h \
	%D%/data/sources.c \
	%D%/data/sources.h \
	%D%/data/spec.c \
	%D%/data/spec.h \
	%D%/data/tally.c \
	%D%/data/tally.h \
	%D%/views/callers.c \
	%D%/views/calltree.c \
	%D%/views/code.c \
	%D%/views/columns.c \
	%D%/views/columns.h \
	%D%/views/excerpt.c \
	%D%/views/excerpt.h \
	%D%/views/findings.c \
	%D%/views/flat.c \
	%D%/views/join.c \
	%D%/views/join.h \
	%D%/views/lines.c \
	%D%/views/listing.c \
	%D%/views/listing.h \
	%D%/views/messages.c \
	%D%/views/naming.c \
	%D%/views/naming.h \
	%D%/views/output.c \
	%D%/views/output.h \
	%D%/views/overview.c \
	%D%/views/sections.c \
	%D%/views/single.c \
	%D%/views/views.h

bin_PROGRAMS += bin/otfdisplay
bin_otfdisplay_SOURCES = %D%/main.c
bin_otfdisplay_LDADD = libotfdisplay.a $(COMMON_LIBS) $(EDIT_LIBS) $(DW_LIBS)
