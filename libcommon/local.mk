noinst_LIBRARIES += libcommon.a
libcommon_a_SOURCES =

include %D%/util/local.mk
include %D%/trace/local.mk
include %D%/metric/local.mk
include %D%/match/local.mk
include %D%/phases/local.mk
include %D%/replay/local.mk
include %D%/view/local.mk
include %D%/explain/local.mk
include %D%/analysis/local.mk
include %D%/saved/local.mk
