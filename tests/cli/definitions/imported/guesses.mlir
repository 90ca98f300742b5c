// RUN: print %s
my.func   @usual(%a: !my.ref<!my.buffer<4>>, %b: !my.ref<own>, %c: !my.buffer<4>, %d: i1) {
  my.named   @bare
  my.plain   %a : !my.ref<!my.buffer<4>>
  my.plain   %d : own
  my.plain   %c : !my.buffer<4, default>
  %pi = my.math.pi
  %0 = my.math.abs   %pi : f32 -> f32
  my.math.assert   %d : i1
}
my.func   @unusual(%a: i32) -> %a {
  my.math.assert %t : i1
  %t = arith.constant true
}
my.func   @more() count(4)
