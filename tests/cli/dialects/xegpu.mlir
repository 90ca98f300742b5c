// RUN: print %s

!tile = !xegpu.tensor_desc<8x16xf16, #xegpu.block_tdesc_attr<array_length = 1>, #xegpu.layout<lane_layout = [1, 16], lane_data = [1, 1]>>
!shared = !xegpu.mem_desc<8x16xf16, #xegpu.mem_layout<stride = [1, 8], block = [8, 8]>>

func.func @kernel(%m: memref<32x32xf16>, %bytes: memref<256xi8, 3>, %n: index) {
  %0 = xegpu.create_nd_tdesc %m : memref<32x32xf16> -> !tile
  %1 = xegpu.load_nd %0[%n, 16] <{l1_hint = #xegpu.cache_hint<streaming>}> : !tile -> vector<8x16xf16>
  %2 = xegpu.create_mem_desc %bytes : memref<256xi8, 3> -> !shared
  xegpu.store_matrix %1, %2[0, 0] : vector<8x16xf16>, !shared
  return
}
