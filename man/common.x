[SEE ALSO]
.BR otfdisplay (1),
.BR otfdump (1),
.BR otfprofile (1),
.BR otfprofile\-mpi (1),
.BR otfshrink (1)
.PP
The full manual is installed with the documentation of otfutils, usually in
.IR /usr/share/doc/otfutils .
