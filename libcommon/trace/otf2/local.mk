if HAVE_OTF2
libcommon_a_SOURCES += \
	%D%/extent.c \
	%D%/extent.h \
	%D%/library.c \
	%D%/library.h
endif
