// RUN: check --split-input-file --format short %s

func.func private @f(!xegpu.tensor_desc<6xf32, #xegpu.layout<lane_layout = [4], lane_data = [1]>>)

// -----

func.func private @f() attributes {a.layout = #xegpu.layout<inst_data = [4], sg_data = [2]>}

// -----

func.func @f(%t: !xegpu.tensor_desc<4x8xi8>) {
  %0 = xegpu.load_nd %t : !xegpu.tensor_desc<4x8xi8> -> vector<8x4xi8>
  return
}

// -----

func.func @f(%t: !xegpu.tensor_desc<4x8xi8>) {
  xegpu.prefetch_nd %t <{l3_hint = #xegpu.cache_hint<write_through>}> : !xegpu.tensor_desc<4x8xi8>
  return
}

// -----

func.func @f(%a: vector<4x8xi8>) {
  %0 = xegpu.dpas %a, %a : vector<4x8xi8>, vector<4x8xi8> -> vector<4x8xi32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %o: vector<4xindex>, %k: vector<2xi1>) {
  %0 = xegpu.load %m[%o], %k : memref<8xi8>, vector<4xindex>, vector<2xi1> -> vector<4xi8>
  return
}

// -----

// One case for each further rule.
func.func @f(%tile: !xegpu.tensor_desc<8xf16>, %n: index) {
  xegpu.update_nd_offset %tile, [%n, 0] : !xegpu.tensor_desc<8xf16>
  return
}

// -----

func.func @f(%m: memref<32x32xf16, 3>) {
  xegpu.create_nd_tdesc %m : memref<32x32xf16, 3> -> !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>>
  return
}

// -----

func.func @f(%m: i64) {
  xegpu.create_nd_tdesc %m : i64 -> !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>>
  return
}

// -----

func.func @f(%at: i64) {
  xegpu.create_nd_tdesc %at, shape : [32], strides : [32, 1] : i64 -> !xegpu.tensor_desc<8x16xf16>
  return
}

// -----

func.func @f(%m: memref<32xf16>) {
  xegpu.create_nd_tdesc %m : memref<32xf16> -> !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>>
  return
}

// -----

func.func @f(%at: memref<64xf32>) {
  xegpu.create_nd_tdesc %at, shape : [32, 32], strides : [32, 1] : memref<64xf32> -> !xegpu.tensor_desc<8x16xf16>
  return
}

// -----

func.func @f(%m: memref<32x32xi32>) {
  xegpu.create_nd_tdesc %m : memref<32x32xi32> -> !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1], order = [1, 0]>>
  return
}

// -----

func.func @f(%v: vector<2x8x16xf16>, %tile: !xegpu.tensor_desc<2x8x16xf16>) {
  xegpu.store_nd %v, %tile[0, 0, 0] : vector<2x8x16xf16>, !xegpu.tensor_desc<2x8x16xf16>
  return
}

// -----

func.func @f(%v: vector<8x16xf16>, %tile: !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>>) {
  xegpu.store_nd %v, %tile[0, 0] : vector<8x16xf16>, !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 2>>
  return
}

// -----

func.func @f(%tile: !xegpu.tensor_desc<8x16xf16, #xegpu.layout<lane_layout = [1, 16]>>) {
  xegpu.load_nd %tile[0, 0] : !xegpu.tensor_desc<8x16xf16, #xegpu.layout<lane_layout = [1, 16]>> -> vector<8xf16>
  return
}

// -----

func.func @f(%tile: !xegpu.tensor_desc<8x16xf16>) {
  xegpu.load_nd %tile[0, 0] : !xegpu.tensor_desc<8x16xf16> -> vector<3xf16>
  return
}

// -----

func.func @f(%at: i64, %offsets: vector<4xindex>) {
  xegpu.create_tdesc %at, %offsets : i64, vector<4xindex> -> !xegpu.tensor_desc<4x2xf32>
  return
}

// -----

func.func @f(%tile: !xegpu.tensor_desc<f16>) {
  xegpu.load_nd %tile[0, 0] : !xegpu.tensor_desc<f16> -> vector<8xf16>
  return
}

// -----

func.func private @f(!xegpu.tensor_desc<8x8xf16, #xegpu.block_tdesc_attr<memory_space = slm>>)

// -----

func.func @f(%at: i64, %offsets: vector<4xindex>) {
  xegpu.create_tdesc %at, %offsets : i64, vector<4xindex> -> !xegpu.tensor_desc<4xf32, #xegpu.scatter_tdesc_attr<chunk_size = 2>>
  return
}

// -----

func.func @f(%at: i64, %offsets: vector<4xindex>) {
  xegpu.create_tdesc %at, %offsets : i64, vector<4xindex> -> !xegpu.tensor_desc<4x2xf8E5M2, #xegpu.scatter_tdesc_attr<chunk_size = 2>>
  return
}

// -----

func.func @f(%bytes: memref<256xi8, 3>) {
  xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1], stride = [16, 1]>>
  return
}

// -----

module attributes {toy.slice = #xegpu.slice<#xegpu.layout<inst_data = [8, 16]>, dims = [-2]>, toy.range = #xegpu.range<[0, 4]>} {}

// -----

module attributes {toy.slice = #xegpu.slice<#xegpu.layout<inst_data = [8, 16]>, dims = [2]>, toy.range = #xegpu.range<[0, 4]>} {}

// -----

module attributes {toy.slice = #xegpu.slice<#xegpu.layout<inst_data = [8, 16]>, dims = [1]>, toy.range = #xegpu.range<[4, 0]>} {}

// -----

func.func @f(%v: vector<8x16xf16>) {
  xegpu.convert_layout %v <{input_layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8]>, target_layout = #xegpu.layout<lane_layout = [1, 4], lane_data = [8, 4]>}> : vector<8x16xf16>
  return
}

// -----

func.func @f(%v: vector<8xf16>) {
  xegpu.convert_layout %v <{input_layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8]>, target_layout = #xegpu.layout<sg_layout = [1, 4], sg_data = [8, 4]>}> : vector<8xf16>
  return
}

// -----

func.func @f(%v: vector<8x16xf16>) {
  xegpu.convert_layout %v <{input_layout = #xegpu.layout<sg_layout = [2, 2], sg_data = [4, 8]>, target_layout = #xegpu.layout<sg_layout = [1, 4], sg_data = [4]>}> : vector<8x16xf16>
  return
}

// -----

module attributes {toy.slice = #xegpu.slice<#xegpu.layout<inst_data = [8, 16], order = [1, 0]>, dims = [1]>, toy.range = #xegpu.range<[0, 4]>} {}

// -----

module attributes {toy.slice = #xegpu.slice<#xegpu.layout<>, dims = [1]>, toy.range = #xegpu.range<[0, 4]>} {}

// -----

func.func @f(%bytes: memref<256xi8, 3>) {
  xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !xegpu.mem_desc<16xf16, #xegpu.mem_layout<stride = [16, 1]>>
  return
}

// -----

func.func @f(%v: vector<8x16xf16>, %w: vector<16x16xf16>, %sums: vector<8x7xf32>) {
  xegpu.dpas %v, %w, %sums : vector<8x16xf16>, vector<16x16xf16>, vector<8x7xf32> -> vector<8x16xf32>
  return
}

// -----

func.func @f(%shared: !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1]>>) {
  xegpu.load_matrix %shared[0, 0] {subgroup_block_io} : !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1]>> -> f16
  return
}

// -----

func.func @f(%shared: !xegpu.mem_desc<f16, #xegpu.mem_layout<stride = [16, 1]>>) {
  xegpu.load_matrix %shared[0, 0] {subgroup_block_io} : !xegpu.mem_desc<f16, #xegpu.mem_layout<stride = [16, 1]>> -> vector<8x16xf16>
  return
}

// -----

func.func @f(%shared: !xegpu.mem_desc<8x?xf16, #xegpu.mem_layout<stride = [16, 1]>>) {
  xegpu.load_matrix %shared[0, 0] {subgroup_block_io} : !xegpu.mem_desc<8x?xf16, #xegpu.mem_layout<stride = [16, 1]>> -> vector<8x16xf16>
  return
}

// -----

func.func @f(%shared: !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1]>>) {
  xegpu.load_matrix %shared[0, 0] {subgroup_block_io, layout = #xegpu.layout<lane_layout = [1, 8], lane_data = [1, 2]>} : !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [16, 1]>> -> vector<8x16xf16>
  return
}

// -----

func.func @f(%at: i64, %offsets: vector<4xindex>) {
  xegpu.create_tdesc %at, %offsets : i64, vector<4xindex> -> !xegpu.tensor_desc<4x2xf32, #xegpu.scatter_tdesc_attr<>>
  return
}

// -----

func.func @f(%at: i64, %offsets: vector<4xindex>) {
  xegpu.prefetch %at[%offsets] <{}> : i64, vector<4xindex>
  return
}

// -----

func.func @f(%at: i64) {
  xegpu.prefetch %at[] <{offset_align_byte = 4}> : i64
  return
}
