# Unit tests of libcommon/util.
