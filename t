Command exited with non-zero status 127
0.00+0.00s 1668kB
