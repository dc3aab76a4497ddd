[NAME]
otfdump \- show the records of OTF and OTF2 traces
[EXAMPLES]
.TP
.B otfdump \-\-merge \-\-seconds \-\-time 2:2.1 run.otf
Show a tenth of a second of all processes, in order of time.
.TP
.B otfdump \-q \-\-unordered run.otf | diff baseline.txt \-
See whether a program still does the same as when the baseline was made.
.TP
.B otfdump \-\-check run.otf
List what is wrong with a trace.
.TP
.B otfdump \-\-format chrome \-\-max\-size 200M \-o run.json run.otf
Write a timeline for Perfetto.
[EXIT STATUS]
.TP
0
Done, perhaps with warnings.
.TP
1
Wrong usage, an unreadable file or a failed write.
.TP
2
Done, from damaged input.
[ENVIRONMENT]
.TP
.B NO_COLOR
If set, a terminal gets no colours.
