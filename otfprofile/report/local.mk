libotfprofile_a_SOURCES += \
	%D%/latex.h \
	%D%/pdf.h \
	%D%/summary.h
