// RUN: print --strict %s

sdy.mesh @grid = <["x"=4, "y"=2]>

func.func @main(%m: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"x":(1)2, ?}p1, {}], replicated={"y"}>}) -> tensor<8x8xf32> {
  %0 = sdy.sharding_constraint %m <mesh<["a"=8]>, [{?}, {"a"}]> : tensor<8x8xf32>
  %1 = stablehlo.custom_call @mine(%0) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([ij, k]) {i=2, j=4, k=8} need_replication={k}, custom>} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %2 = sdy.manual_computation(%1) in_shardings=[<@grid, [{"x"}, {}]>] out_shardings=[<@grid, [{"x"}, {}]>] manual_axes={"x"} (%part: tensor<2x8xf32>) {
    %ones = sdy.constant dense<1.0> : tensor<2x8xf32>
    sdy.return %ones : tensor<2x8xf32>
  } : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return %2 : tensor<8x8xf32>
}
