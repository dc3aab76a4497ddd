# Unit tests of libcommon/trace.
UNIT_TESTS += %D%/otf-events %D%/otf-records
%C%_otf_events_SOURCES = %D%/otf-events.c %D%/otf-sample.c %D%/otf-sample.h
%C%_otf_records_SOURCES = %D%/otf-records.c %D%/otf-sample.c %D%/otf-sample.h

UNIT_TESTS += %D%/scan
%C%_scan_SOURCES = %D%/scan.c %D%/otf-sample.c %D%/otf-sample.h
