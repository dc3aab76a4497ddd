libotfprofile_a_SOURCES += \
	%D%/analysis.h
