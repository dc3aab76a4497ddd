if HAVE_MPI
check_PROGRAMS += %D%/big-parcel
testsuite_otfprofile_mpi_big_parcel_SOURCES = %D%/big-parcel.c
testsuite_otfprofile_mpi_big_parcel_LDADD = libmpiteam.a $(COMMON_LIBS) $(MPI_LIBS)
endif
