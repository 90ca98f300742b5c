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
