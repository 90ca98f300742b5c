// The target is what `--arith-expand` makes of it, which gets the signs of zeros wrong.
// RUN: prove --solver none --disable-undef-input %s after.mlir
func.func @maximum(%a: f32, %b: f32) -> f32 {
  %r = arith.maximumf %a, %b : f32
  return %r : f32
}

func.func @ceiling(%a: i4, %b: i4) -> i4 {
  %r = arith.ceildivui %a, %b : i4
  return %r : i4
}

func.func @store(%m: memref<i4>, %a: i4) {
  memref.store %a, %m[] : memref<i4>
  return
}
