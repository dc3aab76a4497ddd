# Unit tests of libcommon/view, and of the writers of reports.
UNIT_TESTS += %D%/view-pdf %D%/view-terminal %D%/view-units
%C%_view_pdf_SOURCES = %D%/view-pdf.c %D%/view-samples.c %D%/view-samples.h
%C%_view_terminal_SOURCES = %D%/view-terminal.c %D%/view-samples.c %D%/view-samples.h
