// RUN: stats %s --top 0
// The product has 2·2·8·3 = 96 FLOPs, in each of 5 turns: 480.
func.func @main(%l: tensor<2x8xf32>, %r: tensor<8x3xf32>) {
  %zero = mhlo.constant dense<0> : tensor<i32>
  %0 = mhlo.while(%i = %zero) : tensor<i32>
   cond {
    %five = mhlo.constant dense<5> : tensor<i32>
    %go = mhlo.compare  LT, %i, %five,  SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    mhlo.return %go : tensor<i1>
  } do {
    %p = "mhlo.dot"(%l, %r) : (tensor<2x8xf32>, tensor<8x3xf32>) -> tensor<2x3xf32>
    %one = mhlo.constant dense<1> : tensor<i32>
    %next = mhlo.add %i, %one : tensor<i32>
    mhlo.return %next : tensor<i32>
  }
  return
}
