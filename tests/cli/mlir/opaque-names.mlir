// RUN: check --format short --split-input-file %s
// RUN: print --part 1 %s
#shared = #my.shared<{a = 0}>
!element = f32
func.func @one_type(%x: !my.buffer<4 x !element, #shared>) -> !my.buffer<4xf32,#my.shared< {a=0} >> {
  return %x : !my.buffer<4xf32, #my.shared<{a = 0}>>
}
// -----
func.func @two_types(%x: !my.pair<1 2>) -> !my.pair<12> {
  return %x : !my.pair<12>
}
// -----
my.use %nowhere : tensor<4xf32, #nothing>, !none loc(#later)
my.use loc(#later) {text = "#no_alias"}
#later = loc(unknown)
// -----
// None of these names is a use.
my.func private @declared(%a[%b]: i32) -> %a
my.module @m(out %c domains [%d], in %d: i1)
%0 = my.fill -> %tied as i32
// -----
// The name that an opaque op's region may define settles no use outside it.
my.module {
  %1 = arith.addi %0, %0 : i1
  my.if %0 {
    my.stop
  }
  %0 = arith.constant true
}
