// RUN: diff %s opaque-new.mlir
#tile = #toy.tile<{rows = 1}>
#same = #toy.tile<{rows = 2}>
func.func @f(%a: !toy.buffer<#tile>, %b: !toy.buffer<#same>, %x: i32) {
  toy.use %b : !toy.buffer<#same>
  toy.use %a : !toy.buffer<#tile>
  %0 = arith.addi %x, %x : i32
  %1 = arith.muli %x, %x : i32
  "toy.keep"(%0) {weights = dense_resource<__elided__> : tensor<4xf32>} : (i32) -> ()
  return
}
