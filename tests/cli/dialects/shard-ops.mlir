// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `shard-errors.mlir`, and every op with a syntax of its own.

shard.grid @hosts(shape = 2x3)

func.func @f0(%t: tensor<6x4xf32>, %n: index, %layout: !shard.sharding) {
  shard.sharding @hosts split_axes = [[0], [1]] halo_sizes = [1, 1, 1, 1] : !shard.sharding
  shard.sharding @hosts split_axes = [[0]] sharded_dims_offsets = [0, 2, 6] : !shard.sharding
  shard.grid_shape @hosts axes = [1] : index
  shard.all_gather %t on @hosts grid_axes = [1] gather_axis = 1 : tensor<6x4xf32> -> tensor<6x12xf32>
  shard.all_to_all %t on @hosts grid_axes = [0] split_axis = 0 concat_axis = 1 : tensor<6x4xf32> -> tensor<3x8xf32>
  shard.broadcast %t on @hosts grid_axes = [0] root = [1] : (tensor<6x4xf32>) -> tensor<6x4xf32>
  shard.gather %t on @hosts grid_axes = [0] gather_axis = 0 root = [1] : (tensor<6x4xf32>) -> tensor<12x4xf32>
  shard.reduce %t on @hosts grid_axes = [0] root = [%n] : (tensor<6x4xf32>, index) -> tensor<6x4xf32>
  shard.recv %t on @hosts grid_axes = [0] source = [1] : (tensor<6x4xf32>) -> tensor<6x4xf32>
  shard.send %t on @hosts grid_axes = [0] destination = [1] : (tensor<6x4xf32>) -> tensor<6x4xf32>
  shard.shift %t on @hosts grid_axes = [0] shift_axis = 0 offset = 1 : tensor<6x4xf32> -> tensor<6x4xf32>
  shard.shard_shape dims = [6, %n] sharding = %layout device = [%n] : index, index
  return
}

func.func @f1(%m: memref<6x4xf32>) {
  shard.update_halo %m on @hosts split_axes = [[0]] halo_sizes = [1, 1] : memref<6x4xf32>
  return
}
