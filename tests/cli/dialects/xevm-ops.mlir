// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `xevm-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%p: !llvm.ptr<1>, %i: i32, %v: vector<8xi32>, %h: vector<8xi16>, %s: vector<8xf32>) {
  xevm.blockload2d %p, %i, %i, %i, %i, %i <{elem_size_in_bits = 32 : i32, tile_width = 8 : i32, tile_height = 16 : i32, v_blocks = 1 : i32, transpose = true, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<8xi32>
  %width = llvm.mlir.constant(64 : i32) : i32
  %pitch = llvm.mlir.constant(64 : i32) : i32
  xevm.blockprefetch2d %p, %width, %i, %pitch, %i, %i <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 8 : i32, v_blocks = 1 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32)
  xevm.blockstore2d %p, %i, %i, %i, %i, %i, %v <{elem_size_in_bits = 32 : i32, tile_width = 16 : i32, tile_height = 8 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32, vector<8xi32>)
  xevm.blockload %p : (!llvm.ptr<1>) -> vector<8xi16>
  xevm.mma %h, %v, %s {shape = <m = 8, n = 16, k = 16>, types = <d = f32, a = f16, b = f16, c = f32>} : (vector<8xi16>, vector<8xi32>, vector<8xf32>) -> vector<8xf32>
  return
}
