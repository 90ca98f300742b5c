%0 = arth.constant 1 : i32
my.op {a = #other.attribute}
