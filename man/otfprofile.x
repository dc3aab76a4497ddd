[NAME]
otfprofile \- say where the time of a parallel run goes
[EXAMPLES]
.TP
.B otfprofile run.otf
Print a summary, and write the report result.pdf.
.TP
.B otfprofile \-\-waits \-d \-\-html run.otf
Also find who waits for whom and the irregular calls, and write a web page.
.TP
.B otfprofile \-s small run.otf
Cluster the processes, and make the trace small.otf with one of each kind.
.TP
.B otfprofile \-M \-S \-\-notex \-o run run.otf
Write only run.csv, with the message matrices and sizes.
[EXIT STATUS]
.TP
0
Done, perhaps with warnings.
.TP
1
Nothing was done: wrong usage, unreadable input or a failed write.
.TP
2
Done, from damaged input.
[ENVIRONMENT]
.TP
.B SOURCE_DATE_EPOCH
The date on the report.
