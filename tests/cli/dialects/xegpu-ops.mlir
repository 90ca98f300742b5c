// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `xegpu-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%m: memref<32x32xf16>, %at: i64, %tile: !xegpu.tensor_desc<8x16xf16>, %n: index, %v: vector<8x16xf16>, %offsets: vector<4xindex>) {
  xegpu.create_nd_tdesc %m : memref<32x32xf16> -> !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>>
  xegpu.create_nd_tdesc %at, shape : [32, 32], strides : [32, 1] : i64 -> !xegpu.tensor_desc<8x16xf16>
  xegpu.prefetch_nd %tile[%n, 0] <{l1_hint = #xegpu.cache_hint<cached>}> : !xegpu.tensor_desc<8x16xf16>
  xegpu.update_nd_offset %tile, [%n, 0] : !xegpu.tensor_desc<8x16xf16>
  xegpu.store_nd %v, %tile[0, 0] : vector<8x16xf16>, !xegpu.tensor_desc<8x16xf16>
  xegpu.load_nd %tile[0, 0] : !xegpu.tensor_desc<8x16xf16> -> vector<8xf16>
  xegpu.create_tdesc %at, %offsets : i64, vector<4xindex> -> !xegpu.tensor_desc<4x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>>
  xegpu.prefetch %at[%offsets] <{offset_align_byte = 4}> : i64, vector<4xindex>
  return
}

func.func @f1(%spread: !xegpu.tensor_desc<4x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>>, %mask: vector<4xi1>, %v: vector<8x16xf16>, %w: vector<16x16xf16>, %sums: vector<8x16xf32>, %bytes: memref<256xi8, 3>) {
  xegpu.load %spread, %mask : !xegpu.tensor_desc<4x2xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>>, vector<4xi1> -> vector<4x2xf32>
  xegpu.dpas %v, %w, %sums : vector<8x16xf16>, vector<16x16xf16>, vector<8x16xf32> -> vector<8x16xf32>
  xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1]>>
  return
}

func.func @f2(%shared: !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1]>>, %v: vector<8x16xf16>) {
  xegpu.load_matrix %shared[0, 0] {subgroup_block_io} : !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1]>> -> vector<8x16xf16>
  xegpu.convert_layout %v <{input_layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8]>, target_layout = #xegpu.layout<sg_layout = [1, 4], sg_data = [8, 4]>}> : vector<8x16xf16>
  return
}

module attributes {toy.slice = #xegpu.slice<#xegpu.layout<inst_data = [8, 16]>, dims = [1]>, toy.range = #xegpu.range<[0, 4]>} {}
