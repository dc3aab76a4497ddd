[NAME]
otfshrink \- make a smaller trace out of some of a trace's processes
[EXAMPLES]
.TP
.B otfshrink \-i run \-l 1\-4,9 \-o small
Keep five processes.
.TP
.B otfshrink \-i run \-f result.map \-o small
Keep one process of each cluster that \fBotfprofile \-c\fR found.
.TP
.B otfshrink \-i small \-\-copy \-o parcel/small
Make a trace without links, to send to someone.
[EXIT STATUS]
.TP
0
Done, perhaps with warnings.
.TP
1
Standard output cannot be written.
.TP
2
Nothing would be kept, a stream is missing, the name is taken, or a write failed.
.TP
100
Wrong usage, or an error in a list or map.
.TP
101
No input is named.
.TP
103
The output's directory does not exist.
.TP
104
The output would replace a file of the input.
.TP
110
The master or anchor file is missing or damaged.
.TP
111
The definitions or markers are missing or damaged.
