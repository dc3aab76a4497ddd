noinst_LIBRARIES += libcommon.a
libcommon_a_SOURCES =

include %D%/util/local.mk
include %D%/trace/local.mk
include %D%/metric/local.mk
include %D%/view/local.mk
