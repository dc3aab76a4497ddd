[NAME]
otfdisplay \- ask questions about a parallel run, and compare runs
[EXAMPLES]
.TP
.B otfdisplay \-functions \-limit 10 run.otf
Show the ten functions with the most time.
.TP
.B otfdisplay \-focus solve \-processes run.otf
Show the time of one function on each process.
.TP
.B otfdisplay \-compare delta \-functions old.json new.otf
Show what changed since a saved profile.
.TP
.B otfdisplay \-fail\-if \(aqe.time>20%\(aq baseline.json new.otf
Fail if a function has become a fifth slower.
[EXIT STATUS]
.TP
0
Done, perhaps with warnings.
.TP
1
Wrong usage, an unreadable input or a failed write.
.TP
2
Done, from a damaged input.
.TP
3
\fB\-fail\-if\fR found a regression.
