// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `sdy-errors.mlir`, and every op with a syntax of its own.

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
sdy.mesh @one = <[], device_ids=[1]>

func.func @f0(%x: tensor<8x8xf32>) {
  sdy.sharding_constraint %x <@grid, [{"a", "b":(2)2}p1, {?}], replicated={"b":(1)2, "c"}> : tensor<8x8xf32>
  sdy.reshard %x <@grid, [{"b":(2)2, "b":(1)2}, {}], unreduced={"a"}> : tensor<8x8xf32>
  stablehlo.abs %x {sdy.sharding = #sdy.sharding_per_value<[<@one, []>]>} : tensor<8x8xf32>
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

func.func @f1(%x: tensor<8x8xf32>) {
  sdy.manual_computation(%x) in_shardings=[<@grid, [{"a", "b"}, {}]>] out_shardings=[<@grid, [{}, {"a"}]>] manual_axes={"a"} (%part: tensor<4x8xf32>) {
    %kept = sdy.reshard %part <@grid, [{"c"}, {}]> : tensor<4x8xf32>
    sdy.return %kept : tensor<4x8xf32>
  } : (tensor<8x8xf32>) -> tensor<4x16xf32>
  return
}

func.func @f2(%x: tensor<8x8xf32>) {
  sdy.named_computation<"layer">(%x) in_shardings=[<@grid, [{"a"}, {}]>] (%part: tensor<8x8xf32>) {
    sdy.return %part : tensor<8x8xf32>
  } : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

func.func @f3(%x: tensor<8x8xf32>) {
  sdy.propagation_barrier %x allowed_direction=FORWARD : tensor<8x8xf32>
  return
}

func.func @f4(%x: tensor<8x8xf32>, %in: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a", "b"}, {}]>}) {
  %sum = stablehlo.add %x, %x : tensor<8x8xf32>
  sdy.data_flow_edge %sum sharding=<@grid, [{"a"}, {}]> : tensor<8x8xf32>
  sdy.all_gather [{"b":(2)2}, {}] %in out_sharding=<@grid, [{"a", "b":(1)2}, {}]> : tensor<8x8xf32>
  sdy.all_slice [{}, {"c"}] %in out_sharding=<@grid, [{"a", "b"}, {"c"}]> : tensor<8x8xf32>
  sdy.reduce_scatter [{"c"}, {}] %x out_sharding=<@grid, [{"c"}, {}]> : tensor<8x8xf32>
  sdy.all_to_all [{"b"}: 0->1] %in out_sharding=<@grid, [{"a"}, {"b"}]> : tensor<8x8xf32>
  sdy.collective_permute %in out_sharding=<@grid, [{"b", "c"}, {}]> : tensor<8x8xf32>
  sdy.all_reduce {"c"} %in out_sharding=<@grid, [{"a", "b"}, {}]> : tensor<8x8xf32>
  sdy.sharded_to_unreduced [{"b"}, {}] %in out_sharding=<@grid, [{"a"}, {}], unreduced={"b"}> : tensor<8x8xf32>
  sdy.replicated_to_unreduced {"c"} %in out_sharding=<@grid, [{"a", "b"}, {}], unreduced={"c"}> : tensor<8x8xf32>
  stablehlo.abs %in {sdy.propagation_edges = #sdy.propagation_edges<[{step-1 = [{"a" = operand-0 -> [result-0]}]}]>} : tensor<8x8xf32>
  return
}

sdy.mesh @turned = <["a"=2, "b"=2], device_ids=[1, 0, 3, 2]>

sdy.mesh @plain = <["a"=2], device_ids=[0, 1]>
