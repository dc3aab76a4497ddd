if HAVE_MPI
noinst_LIBRARIES += libmpiranks.a
libmpiranks_a_SOURCES = %D%/mpi-ranks.c %D%/mpi-ranks.h
libmpiranks_a_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
LINT_CPPFLAGS += $(MPI_CFLAGS)

bin_PROGRAMS += bin/otfprofile-mpi
bin_otfprofile_mpi_SOURCES = %D%/main.c
bin_otfprofile_mpi_LDADD = libmpiranks.a $(bin_otfprofile_LDADD) $(MPI_LIBS)
endif
