// RUN: stats %s --format json
// The product has 2·4·8·16 = 1,024 FLOPs. It runs 3·5 times in the loops, and once in the recursion: 16,384.
func.func private @product(%a: tensor<4x8xf32>, %b: tensor<8x16xf32>) {
  %0 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<4x8xf32>, tensor<8x16xf32>) -> tensor<4x16xf32>
  return
}
func.func private @again(%a: tensor<4x8xf32>, %b: tensor<8x16xf32>) {
  call @product(%a, %b) : (tensor<4x8xf32>, tensor<8x16xf32>) -> ()
  call @again(%a, %b) : (tensor<4x8xf32>, tensor<8x16xf32>) -> ()
  return
}
func.func @main(%a: tensor<4x8xf32>, %b: tensor<8x16xf32>) {
  %two = arith.constant 2 : index
  %seven = arith.constant 7 : index
  scf.for %i = %two to %seven step %two {
    affine.for %j = 0 to 5 {
      func.call @product(%a, %b) : (tensor<4x8xf32>, tensor<8x16xf32>) -> ()
    }
  }
  call @again(%a, %b) : (tensor<4x8xf32>, tensor<8x16xf32>) -> ()
  %all = "stablehlo.all_gather"(%a) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 2], [1, 3]]> : tensor<2x2xi64>}> : (tensor<4x8xf32>) -> tensor<8x8xf32>
  return
}
