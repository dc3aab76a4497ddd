libotfprofile_a_SOURCES += \
	%D%/feature.c
