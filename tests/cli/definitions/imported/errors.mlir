// RUN: check --format short %s
my.func @f(%a: i32) {
  %0 = my.math.abs %a : i32 -> i32
}
// -----
my.func @f(%a: i32) {
  my.math.assert %a : i1
}
