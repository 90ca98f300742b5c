// RUN: check --split-input-file --format short %s

func.func @f(%x: f32, %sum: vector<4xf32>) {
  %0 = amdgpu.mfma 4x4x4 %x * %x + %sum {blocks = 16 : i32} blgp = none : f32, f32, vector<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  %0 = amdgpu.dpp %x %x row_shl(16 : i32) : f32
  return
}

// -----

func.func @f(%m: memref<8x8xf16>, %i: i32) {
  %0 = amdgpu.raw_buffer_load %m[%i] : memref<8x8xf16>, i32 -> f16
  return
}

// -----

func.func @f(%m: memref<8x8xf16>, %n: index) {
  %0 = amdgpu.transpose_load %m[%n, %n] : memref<8x8xf16> -> vector<4xf16>
  return
}
