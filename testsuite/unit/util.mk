# Unit tests of libcommon/util.
UNIT_TESTS += %D%/util
