if HAVE_MPI
noinst_LIBRARIES += libmpiteam.a
libmpiteam_a_SOURCES = %D%/mpi-team.c %D%/mpi-team.h
libmpiteam_a_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
LINT_CPPFLAGS += $(MPI_CFLAGS)

bin_PROGRAMS += bin/otfprofile-mpi
bin_otfprofile_mpi_SOURCES = %D%/main.c
bin_otfprofile_mpi_LDADD = libmpiteam.a $(bin_otfprofile_LDADD) $(MPI_LIBS)
endif
