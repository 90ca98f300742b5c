// RUN: stats %s --by source
// RUN: find '*' %s --source net.py:7 --stack
// RUN: slice %s --name product
// RUN: slice %s --name @project
#user = loc("forward"("/home/me/net.py":7:4))
#library = loc("dense"("/env/site-packages/flax/linear.py":90:2))
sdy.mesh @mesh = <["x"=2]>
func.func @main(%a: tensor<4x4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}, {}]>, tf.aliasing_output = 0 : i32}) -> tensor<4x4xf32> {
  %product = stablehlo.dot %a, %a : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32> loc("jit(f)/dot"(callsite(#library at #user)))
  %0 = call @project(%product) : (tensor<4x4xf32>) -> tensor<4x4xf32> loc(fused[unknown, "net.py":8:4])
  return %0 : tensor<4x4xf32>
}
func.func private @project(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = stablehlo.dot %a, %a : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32> loc(#library)
  return %0 : tensor<4x4xf32>
}
