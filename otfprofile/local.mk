# Everything but main, so that the unit tests can link it.
noinst_LIBRARIES += libotfprofile.a
libotfprofile_a_SOURCES =

include %D%/analysis/local.mk
include %D%/report/local.mk
