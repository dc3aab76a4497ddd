# Unit tests of function names.
UNIT_TESTS += %D%/names
