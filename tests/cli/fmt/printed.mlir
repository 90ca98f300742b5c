// Printers leave spaces where a part is absent, and `fmt` leaves those.
// RUN: print %s | fmt --diff
func.func @f(%a: f32, %n: i32, %m: memref<2x2xf32>) {
  %0 = arith.addf %a, %a fastmath<nnan, ninf> : f32
  scf.for %i = %n to %n step %n : i32 {
  }
  linalg.transpose ins(%m : memref<2x2xf32>) outs(%m : memref<2x2xf32>) permutation = [1, 0]
  gpu.dealloc %m : memref<2x2xf32>
  return
}
pdl.pattern : benefit(1) {
  %types = types
  %op = operation -> (%types : !pdl.range<type>)
  %all = results of %op
  rewrite %op with "rewriter"(%all : !pdl.range<value>)
}
