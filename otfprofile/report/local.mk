libotfprofile_a_SOURCES += \
	%D%/chart.c \
	%D%/chart.h \
	%D%/latex-chart.c \
	%D%/latex-chart.h \
	%D%/latex-drawing.h \
	%D%/latex-map.c \
	%D%/latex-plot.c \
	%D%/latex-preamble.c \
	%D%/latex-preamble.h \
	%D%/latex-table.c \
	%D%/latex-table.h \
	%D%/latex-text.c \
	%D%/latex-text.h \
	%D%/latex.c \
	%D%/latex.h \
	%D%/pdf.c \
	%D%/pdf.h \
	%D%/summary.c \
	%D%/summary.h
