// RUN: fmt --diff %s
   func.func @scale(%in: tensor<4xf32>,
                    %out: tensor<4xf32>) -> tensor<2x2xf32> {
     %table = arith.constant dense <[[ 1,  2],
                                     [10, 20]]> : tensor<2x2xi32>
// CHECK: a comment at column 0 stays
           %scaled = linalg.generic
               {indexing_maps = [#same, #same],
                // This one moves with its op.
                iterator_types = ["parallel"]}
               ins(%in : tensor<4xf32>) outs(%out : tensor<4xf32>) {
             ^bb0(%a: f32, %b: f32):
               linalg.yield %a : f32
           } -> tensor<4xf32>
     %c1     = arith.constant    1 : index
     %c1000  = arith.constant 1000 : index
         // This one is astray.
     toy.add %square += %table {scale=2}:tensor<2x2xf32>
     return %square : tensor<2x2xf32>
   }
// -----
module {
func.func @f() {
    return
}
}
// -----
  #open = #toy.pair<1, 2
