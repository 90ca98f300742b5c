// RUN: check --format short --split-input-file %s

shard.grid @empty(shape = [])

// -----

shard.grid @hosts(shape = 2x3)
func.func @f() {
  %0 = shard.grid_shape @hosts : index
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f(%t: tensor<4xf32>) {
  %0 = shard.all_reduce %t on @hosts grid_axes = [2] : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f(%t: tensor<4xf32>) {
  %0 = shard.all_gather %t on @hosts grid_axes = [1] gather_axis = 0 : tensor<4xf32> -> tensor<8xf32>
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f(%t: tensor<4xf32>) {
  %0 = shard.all_slice %t on @hosts grid_axes = [1] slice_axis = 0 : tensor<4xf32> -> tensor<?xf32>
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f(%t: tensor<4xf32>) {
  %0 = shard.broadcast %t on @hosts grid_axes = [0] root = [2] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f() {
  %0 = shard.sharding @hosts split_axes = [[0], [0]] : !shard.sharding
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f() {
  %0 = shard.sharding @hosts split_axes = [[0]] sharded_dims_offsets = [0, 3, 2] : !shard.sharding
  return
}

// -----

// One case for each further rule.
"shard.grid"() <{shape = array<i64: 2, -1>, sym_name = "hosts"}> : () -> ()
func.func @f(%arg9: tensor<6x4xf32>) {
  %7 = "shard.broadcast"(%arg9) <{grid = @hosts, grid_axes = array<i16: 0>, root = array<i64: 1>}> : (tensor<6x4xf32>) -> tensor<6x4xf32>
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f() {
  shard.sharding @hosts split_axes = [[0], [-2]] halo_sizes = [1, 1, 1, 1] : !shard.sharding
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f(%t: tensor<6x4xf32>) {
  shard.shift %t on @hosts shift_axis = 0 offset = 1 : tensor<6x4xf32> -> tensor<6x4xf32>
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f(%t: tensor<6x4xf32>) {
  shard.all_gather %t on @hosts grid_axes = [1] gather_axis = 2 : tensor<6x4xf32> -> tensor<6x12xf32>
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f() {
  shard.sharding @hosts split_axes = [[0]] halo_sizes = [1, 1] sharded_dims_offsets = [0, 2, 6] : !shard.sharding
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f() {
  shard.sharding @hosts split_axes = [[0], [1]] halo_sizes = [1, 1, 1] : !shard.sharding
  return
}

// -----

shard.grid @hosts(shape = ?x3)
func.func @f() {
  shard.sharding @hosts split_axes = [[0]] sharded_dims_offsets = [0, 2, 6] : !shard.sharding
  return
}

// -----

shard.grid @hosts(shape = 2x3)
func.func @f() {
  shard.sharding @hosts split_axes = [[0]] sharded_dims_offsets = [0, 6] : !shard.sharding
  return
}
