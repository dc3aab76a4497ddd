libotfprofile_a_SOURCES += \
	%D%/csv-efficiency.c \
	%D%/csv.c \
	%D%/csv.h \
	%D%/feature.c
