// RUN: check --split-input-file --format short %s

// One case for each further rule.
sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%y: tensor<8x8xf32>) {
  sdy.collective_permute %y out_sharding=<@grid, [{"b", "c"}, {}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @a = <["x"=2]>
sdy.mesh @b = <["x"=4]>
func.func @f(%x: tensor<8xf32> {sdy.sharding = #sdy.sharding<@a, [{}]>}) {
  sdy.all_reduce {} %x out_sharding=<@b, [{}]> : tensor<8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%in: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"b"}, {}]>}) {
  sdy.collective_permute %in out_sharding=<@grid, [{"b", "c"}, {}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.reduce_scatter [{}, {}] %x out_sharding=<@grid, [{"c"}, {}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%in: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a", "b"}, {}]>}) {
  sdy.replicated_to_unreduced {} %in out_sharding=<@grid, [{"a", "b"}, {}], unreduced={"c"}> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%in: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a", "b"}, {}]>}) {
  sdy.replicated_to_unreduced {"c"} %in out_sharding=<@grid, [{"a", "b"}, {}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%in: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a", "b"}, {}]>}) {
  sdy.all_gather [{}, {"c"}] %in out_sharding=<@grid, [{"a", "b"}, {"c"}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.reduce_scatter [{"c"}] %x out_sharding=<@grid, [{"c"}, {}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%in: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a", "b"}, {}]>}) {
  sdy.all_to_all [] %in out_sharding=<@grid, [{"a"}, {"b"}]> : tensor<8x8xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  sdy.propagation_barrier %x allowed_direction=BOTH : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.manual_computation(%x) in_shardings=[<@grid, [{"a", "b"}, {}]>] out_shardings=[<@grid, [{}, {"a"}]>] manual_axes={"a"} (%part: tensor<4x8xf32>) {
    %kept = sdy.reshard %part <@grid, [{"a"}, {}]> : tensor<4x8xf32>
    sdy.return %kept : tensor<4x8xf32>
  } : (tensor<8x8xf32>) -> tensor<4x16xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.manual_computation(%x) in_shardings=[<@grid, [{"a", "b"}, {}]>] out_shardings=[<mesh<["a"=2]>, [{}, {"a"}]>] manual_axes={"a"} (%part: tensor<4x8xf32>) {
    %kept = sdy.reshard %part <@grid, [{"c"}, {}]> : tensor<4x8xf32>
    sdy.return %kept : tensor<4x8xf32>
  } : (tensor<8x8xf32>) -> tensor<4x16xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.manual_computation(%x) in_shardings=[<@grid, [{"a", "b"}, {}]>] out_shardings=[<@grid, [{}, {"a"}]>] manual_axes={"a"} () {
    %kept = sdy.reshard %part <@grid, [{"c"}, {}]> : tensor<4x8xf32>
    sdy.return %kept : tensor<4x8xf32>
  } : (tensor<8x8xf32>) -> tensor<4x16xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.manual_computation(%x) in_shardings=[<@grid, [{"a", "b"}, {}]>] out_shardings=[<@grid, [{}, {"a"}]>] manual_axes={"b"} (%part: tensor<4x8xf32>) {
    %kept = sdy.reshard %part <@grid, [{"c"}, {}]> : tensor<4x8xf32>
    sdy.return %kept : tensor<4x8xf32>
  } : (tensor<8x8xf32>) -> tensor<4x16xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<7x8xf32>) {
  sdy.manual_computation(%x) in_shardings=[<@grid, [{"a", "b"}, {}]>] out_shardings=[<@grid, [{}, {"a"}]>] manual_axes={"a"} (%part: tensor<4x8xf32>) {
    %kept = sdy.reshard %part <@grid, [{"c"}, {}]> : tensor<4x8xf32>
    sdy.return %kept : tensor<4x8xf32>
  } : (tensor<7x8xf32>) -> tensor<4x16xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<?x8xf32>) {
  %sum = stablehlo.add %x, %x : tensor<?x8xf32>
  sdy.data_flow_edge %sum sharding=<@grid, [{"a"}, {}]> : tensor<?x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  %sum = stablehlo.add %x, %x : tensor<8x8xf32>
  stablehlo.abs %sum : tensor<8x8xf32>
  sdy.data_flow_edge %sum sharding=<@grid, [{"a"}, {}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  %sum = sdy.reshard %x <@grid, [{}, {}]> : tensor<8x8xf32>
  sdy.data_flow_edge %sum sharding=<@grid, [{"a"}, {}]> : tensor<8x8xf32>
  return
}

// -----

func.func @f(%in: tensor<8x8xf32>) {
  stablehlo.abs %in {sdy.propagation_edges = #sdy.propagation_edges<[{step--2 = [{"a" = operand-0 -> [result-0]}]}]>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%in: tensor<8x?xf32> {sdy.sharding = #sdy.sharding<@grid, [{"a", "b"}, {}]>}) {
  stablehlo.abs %in {sdy.propagation_edges = #sdy.propagation_edges<[{step-1 = [{"a" = result-0 -> [result-0]}]}]>} : tensor<8x?xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={j}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={k, l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<()->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: i1) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={l}>} : (i1) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ijk, ])->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, i])->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=1, j=4, k=8, l=3} reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3, m=2} reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3} reduction={k, j} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3} reduction={i} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

sdy.mesh @turned = <["a"=0, "b"=2], device_ids=[1, 0, 3, 2]>

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "a"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.reshard %x <@grid, [{"b":(2)2, "b":(1)2}, {}], unreduced={"a"}> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @two = <[], device_ids=[0, 1]>

// -----

sdy.mesh @turned = <["a"=2, "b"=2], device_ids=[0, 3, 2]>

// -----

func.func @f(%x: tensor<8x8xf32>) {
  sdy.reduce_scatter [{"c"}, {}] %x out_sharding=<@f, [{"c"}, {}]> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <[]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.reshard %x <@grid, [{"b":(2)2, "b":(1)2}, {}], unreduced={"a"}> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.reshard %x <@grid, [{"b":(2)4, "b":(1)2}, {}], unreduced={"a"}> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.reshard %x <@grid, [{"b":(1)2, "b":(2)2}, {}], unreduced={"a"}> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.sharding_constraint %x <@grid, [{"a", "b":(2)2}p1, {?}], replicated={"c", "b":(1)2}> : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.reshard %x <@grid, [{"b":(2)2, "b":(1)2}, {}], unreduced={"b"}> : tensor<8x8xf32>
  return
}

// -----

func.func private @f(tensor<8xf32> {sdy.sharding = 1})

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.custom_call @mine(%x) {sdy.propagation_edges = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=2, j=4, k=8, l=3} reduction={j, k} permutation={l}>} : (tensor<8x8xf32>) -> tensor<2x3xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%in: tensor<2xf32>) {
  sdy.all_reduce {"c"} %in out_sharding=<@grid, [{"a", "b"}, {}]> : tensor<2xf32>
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: i1) {
  sdy.reshard %x <@grid, [{"b":(2)2, "b":(1)2}, {}], unreduced={"a"}> : i1
  return
}

// -----

sdy.mesh @grid = <["a"=2, "b"=4, "c"=2]>
func.func @f(%x: tensor<8x8xf32>) {
  sdy.sharding_constraint %x <@grid, [{}p1, {?}], replicated={"b":(1)2, "c"}> : tensor<8x8xf32>
  return
}

// -----

func.func @f(%x: tensor<8x8xf32>) {
  stablehlo.abs %x {sdy.sharding = #sdy.sharding_per_value<[]>} : tensor<8x8xf32>
  return
}
