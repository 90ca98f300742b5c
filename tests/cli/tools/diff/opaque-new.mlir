#tile = #toy.tile<{rows = 8}>
#renamed = #toy.tile<{rows = 2}>
func.func @f(%a: !toy.buffer<#tile>, %b: !toy.buffer<#renamed>, %x: i32) {
  toy.use %b : !toy.buffer<#renamed>
  toy.use %a : !toy.buffer<#tile>
  %1 = arith.addi %x, %x : i32
  %0 = arith.muli %x, %x : i32
  "toy.keep"(%0) {weights = dense_resource<__elided__> : tensor<4xf32>} : (i32) -> ()
  return
}
