# Unit tests of libcommon/trace.
