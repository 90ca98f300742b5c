// RUN: check .
// RUN: find other.op .
my.op
my.op
// -----
other.op
