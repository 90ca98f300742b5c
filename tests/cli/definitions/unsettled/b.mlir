my.op
