# Unit tests of function names.
