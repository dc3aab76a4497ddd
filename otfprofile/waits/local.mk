libotfprofile_a_SOURCES += \
	%D%/csv.c \
	%D%/csv.h \
	%D%/feature.c
