// RUN: stats %s --top 1
// Each of the 8 devices has a product of 2·2·4·4 = 64 FLOPs: 512. It runs the collective once.
module attributes {mhlo.num_partitions = 8 : i32} {
  sdy.mesh @mesh = <["d"=2, "m"=4]>
  func.func @main(%x: tensor<16x4xf32>, %w: tensor<4x4xf32>) {
    %0 = sdy.manual_computation(%x, %w) in_shardings=[<@mesh, [{"d", "m"}, {}]>, <@mesh, [{}, {}]>] out_shardings=[<@mesh, [{"m"}, {}]>] manual_axes={"d", "m"} (%a: tensor<2x4xf32>, %b: tensor<4x4xf32>) {
      %1 = stablehlo.dot %a, %b : (tensor<2x4xf32>, tensor<4x4xf32>) -> tensor<2x4xf32>
      %2 = "stablehlo.all_gather"(%1) <{all_gather_dim = 0 : i64, replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @mesh, axes = [#stablehlo.axis_ref<name = "d">]>}> : (tensor<2x4xf32>) -> tensor<4x4xf32>
      sdy.return %2 : tensor<4x4xf32>
    } : (tensor<16x4xf32>, tensor<4x4xf32>) -> tensor<16x4xf32>
    return
  }
}
