if HAVE_MPI
check_PROGRAMS += %D%/big-buffer
testsuite_otfprofile_mpi_big_buffer_SOURCES = %D%/big-buffer.c
testsuite_otfprofile_mpi_big_buffer_LDADD = libmpiranks.a $(COMMON_LIBS) $(MPI_LIBS)
endif
