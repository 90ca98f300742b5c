// RUN: print %s

func.func @kernel(%x: f32, %sum: vector<4xf32>, %m: memref<8xf32>, %i: i32) {
  %0 = amdgpu.mfma 4x4x1 %x * %x + %sum {blocks = 16 : i32} blgp = none : f32, f32, vector<4xf32>
  amdgpu.raw_buffer_store %0 -> %m[%i] : vector<4xf32> -> memref<8xf32>, i32
  %1 = amdgpu.dpp %x %x row_shl(3 : i32) : f32
  return
}
