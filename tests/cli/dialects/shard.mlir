// RUN: print %s | print --lang mlir -

shard.grid @hosts(shape = 2x3)

func.func @exchange(%t: tensor<6x4xf32>) {
  %layout = shard.sharding @hosts split_axes = [[0], []] halo_sizes = [1, 1] : !shard.sharding
  %placed = shard.shard %t to %layout : tensor<6x4xf32>
  %all = shard.all_gather %t on @hosts grid_axes = [1] gather_axis = 1 : tensor<6x4xf32> -> tensor<6x12xf32>
  %part = shard.scatter %t on @hosts grid_axes = [0, 1] scatter_axis = 0 root = [1, 2] : (tensor<6x4xf32>) -> tensor<1x4xf32>
  %me:2 = shard.process_multi_index on @hosts : index, index
  return
}
