# Unit tests of libcommon/view.
