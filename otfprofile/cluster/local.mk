libotfprofile_a_SOURCES += \
	%D%/behaviour.c \
	%D%/behaviour.h \
	%D%/budget.c \
	%D%/budget.h \
	%D%/clinkage.c \
	%D%/clinkage.h \
	%D%/clustering.c \
	%D%/clustering.h \
	%D%/farthest.c \
	%D%/farthest.h \
	%D%/feature.c \
	%D%/grouping.c \
	%D%/grouping.h \
	%D%/groups.c \
	%D%/groups.h \
	%D%/kinds.c \
	%D%/kinds.h \
	%D%/kmeans.c \
	%D%/kmeans.h \
	%D%/linkage.c \
	%D%/linkage.h \
	%D%/loss.c \
	%D%/loss.h \
	%D%/map.c \
	%D%/map.h \
	%D%/points.c \
	%D%/points.h \
	%D%/ranks.c \
	%D%/ranks.h \
	%D%/sample.c \
	%D%/sample.h \
	%D%/section-clusters.c \
	%D%/section-error.c \
	%D%/section.h \
	%D%/seeds.c \
	%D%/seeds.h \
	%D%/shrink.c \
	%D%/shrink.h \
	%D%/traits.c \
	%D%/traits.h

# The name that "make install" gives otfshrink: see configure's --program-prefix.
BUILT_SOURCES += %D%/installed-name.h
CLEANFILES += %D%/installed-name.h
%D%/installed-name.h: Makefile
	$(AM_V_GEN)$(MKDIR_P) %D% && name=`echo otfshrink | sed '$(transform)'` && \
		printf '#define OTFSHRINK_INSTALLED_NAME "%s"\n' "$$name$(EXEEXT)" >$@.tmp && mv $@.tmp $@
