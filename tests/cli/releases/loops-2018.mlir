// RUN: print %s
#tile = (i, j) -> (i floordiv 4, j) size (2, 8)
extfunc @external(tensor<??f32>, memref<8x8xf32, (i, j) -> (j, i), #tile, 1>) -> affineint

mlfunc @sum(%table: memref<8x8xf32>, %start: f32) -> f32 {
  for %i = 0 to 7 step 2 {
    for %j = 1 to 7 {
      %at = "affine_apply"(%i, %j) {map: (i, j) -> (i + 1, j - 1)} : (affineint, affineint) -> (affineint, affineint)
      %item = load %table[%at#0, %at#1] : memref<8x8xf32>
      if () {
        "print"(%item) {label: "a\b", digits: [1, -2]} : (f32) -> ()
      }
    }
  }
  %twice = addf %start, %start : f32
  return %twice
}

cfgfunc @rows(i1, tensor<?xf32>) -> affineint {
entry(%flag: i1, %list: tensor<?xf32>):
  %rows = dim %list, 0 : tensor<?xf32>
  %none = "constant"() {value: 0} : () -> affineint
  cond_br %flag, done(%rows : affineint), done(%none : affineint)
done(%count: affineint):
  return %count : affineint
}
