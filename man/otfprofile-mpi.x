[NAME]
otfprofile-mpi \- say where the time of a parallel run goes, reading on many nodes
[SYNOPSIS]
.B mpirun \-np
.I N
.B otfprofile\-mpi
[\fIOPTION\fR]... \fITRACE\fR
[>DESCRIPTION]
.PP
This is
.BR otfprofile (1)
with the reading shared among the ranks of an MPI job; the outputs are the same.
The options \fB\-j\fR and \fB\-f\fR are for each rank.
The summary is printed only with \fB\-\-summary\fR.
[EXAMPLES]
.TP
.B srun \-N 16 \-c 64 otfprofile\-mpi \-f 64 \-\-waits \-\-html traces.otf2
Read with 64 threads on each of 16 nodes.
[EXIT STATUS]
Rank 0 has the status of
.BR otfprofile (1),
and the other ranks 0.
