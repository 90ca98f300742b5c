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

// -----

// One case for each further rule.
func.func private @f(!amdgpu.tdm_gather_base<i7, i32>)

// -----

func.func @f(%gathered: !amdgpu.tdm_gather_base<f32, f32>, %rows: vector<4xi32>) {
  amdgpu.make_gather_dma_descriptor %gathered[%rows] globalSize [4, 8] globalStride [8, 1] sharedSize [2, 8] : !amdgpu.tdm_gather_base<f32, f32>, vector<4xi32> -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @f(%base: !amdgpu.tdm_base<i7>, %mask: vector<16xi1>, %early: i1) {
  amdgpu.make_dma_descriptor %base globalSize [4, 8] globalStride [8, 1] sharedSize [2, 8] workgroupMask %mask earlyTimeout %early : !amdgpu.tdm_base<i7> -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @f(%base: !amdgpu.tdm_base<f32>, %mask: vector<16xi1>, %early: i1) {
  amdgpu.make_dma_descriptor %base globalSize [4, 8] globalStride [1, 8] sharedSize [2, 8] workgroupMask %mask earlyTimeout %early : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @f(%base: !amdgpu.tdm_base<f32>, %mask: vector<16xi1>, %early: i1) {
  amdgpu.make_dma_descriptor %base globalSize [] globalStride [8, 1] sharedSize [2, 8] workgroupMask %mask earlyTimeout %early : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @f(%m: memref<8xf32, 3>, %i: i32) {
  amdgpu.raw_buffer_load %m[%i] : memref<8xf32, 3>, i32 -> f32
  return
}

// -----

func.func @f(%m: memref<8xf32, 3>, %n: index, %lds: memref<8xf32, #gpu.address_space<workgroup>>) {
  amdgpu.make_dma_base %m[%n], %lds[%n] : memref<8xf32, 3>, memref<8xf32, #gpu.address_space<workgroup>> -> !amdgpu.tdm_base<f32>
  return
}

// -----

func.func @f(%x: f32) {
  amdgpu.scaled_mfma %x %x row_shl(3 : i32) : f32
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  amdgpu.fat_raw_buffer_cast %m : memref<8xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %n: index, %lds: memref<8xf32, #gpu.address_space<workgroup>>) {
  amdgpu.gather_to_lds %m[%n], %lds[%n] : f32, memref<8xi8>, memref<8xf32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %n: index, %lds: memref<8xf32, #gpu.address_space<workgroup>>) {
  amdgpu.gather_to_lds %m[%n], %lds[%n] : f64, memref<8xf32>, memref<8xf32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @f(%m: memref<8xf32, 3>, %n: index, %lds: memref<8xf32, #gpu.address_space<workgroup>>) {
  amdgpu.gather_to_lds %m[%n], %lds[%n] : f32, memref<8xf32, 3>, memref<8xf32, #gpu.address_space<workgroup>>
  return
}

// -----

func.func @f(%lds: memref<8xf32, #gpu.address_space<workgroup>>, %n: index) {
  amdgpu.transpose_load %lds[%n] : memref<8xf32, #gpu.address_space<workgroup>> -> vector<4xi8>
  return
}

// -----

func.func @f(%h: vector<4xi8>, %h2: vector<4xf16>, %sum: vector<4xf32>) {
  amdgpu.mfma 16x16x16 %h * %h2 + %sum {abid = 1 : i32, cbsz = 1 : i32} blgp = none : vector<4xi8>, vector<4xf16>, vector<4xf32>
  return
}

// -----

func.func @f(%h: vector<4xf16>, %h8: vector<8xf16>, %sum: vector<4xf32>, %idx: vector<4xi8>) {
  amdgpu.sparse_mfma 16x16x16 %h * %h8 + %sum sparse(%idx : vector<4xi8>) {abid = 3 : i32} : vector<4xf16>, vector<8xf16>, vector<4xf32>
  return
}

// -----

func.func @f(%h: vector<4xf16>, %h2: vector<4xf16>, %sum: vector<4xf32>) {
  amdgpu.mfma 16x16x16 %h * %h2 + %sum {negateC, abid = 1 : i32, cbsz = 1 : i32} blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  return
}

// -----

func.func @f(%h: vector<4xf16>, %h2: vector<4xf16>, %sum: vector<4xf32>) {
  amdgpu.mfma 16x16x16 %h * %h2 + %sum {abid = 1 : i32} blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  return
}

// -----

func.func @f(%h8: vector<8xi8>, %sum8: vector<8xf32>) {
  amdgpu.wmma 16x16x16 %h8 * %h8 + %sum8 : vector<8xi8>, vector<8xi8>, vector<8xf32>
  return
}

// -----

func.func @f(%h8: vector<8xf16>, %sum8: vector<8xf32>) {
  amdgpu.wmma 16x16x16 %h8 * %h8 + %sum8 {clamp} : vector<8xf16>, vector<8xf16>, vector<8xf32>
  return
}

// -----

func.func @f(%x: i128) {
  amdgpu.dpp %x %x row_shl(3 : i32) : i128
  return
}

// -----

func.func @f(%small: vector<8xf4E2M1FN>, %e: vector<4xf8E8M0FNU>) {
  amdgpu.scaled_ext_packed_matrix %small scale(%e) blockSize(32) firstScaleLane(0) firstScaleByte(1) : vector<8xf4E2M1FN>, vector<4xf8E8M0FNU> -> vector<8xf32>
  return
}

// -----

func.func @f(%e: vector<4xf8E4M3FN>, %b: vector<64xf8E5M2>, %e2: vector<4xf8E4M3FN>, %b2: vector<64xf8E5M2>, %sum8: vector<8xf32>) {
  amdgpu.scaled_wmma 16x16x128 (%e * %b) * (%e2 * %b2) + %sum8 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E4M3FN>, vector<64xf8E5M2>, vector<4xf8E4M3FN>, vector<64xf8E5M2>, vector<8xf32>
  return
}

// -----

func.func @f(%h: vector<4xf16>, %h8: vector<8xbf16>, %sum: vector<4xf32>, %idx: vector<4xi8>) {
  amdgpu.sparse_mfma 16x16x32 %h * %h8 + %sum sparse(%idx : vector<4xi8>) {abid = 3 : i32} : vector<4xf16>, vector<8xbf16>, vector<4xf32>
  return
}

// -----

func.func @f(%h: vector<4xf16>, %h8: vector<8xf16>, %sum: vector<4xf32>, %idx: vector<4xi8>) {
  amdgpu.sparse_mfma 16x16x32 %h * %h8 + %sum sparse(%idx : vector<4xi8>) {abid = 6 : i32} : vector<4xf16>, vector<8xf16>, vector<4xf32>
  return
}

// -----

func.func @f(%h: vector<4xf16>, %h8: vector<8xf16>, %sum: vector<4xf32>, %idx: vector<2xi16>) {
  amdgpu.sparse_mfma 16x16x32 %h * %h8 + %sum sparse(%idx : vector<2xi16>) {abid = 3 : i32} : vector<4xf16>, vector<8xf16>, vector<4xf32>
  return
}

// -----

func.func @f(%base: !amdgpu.tdm_base<f32>, %mask: vector<16xi1>, %early: i1) {
  amdgpu.make_dma_descriptor %base globalSize [4, 8] globalStride [8, 1] sharedSize [2, 8] earlyTimeout %early : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  return
}

// -----

func.func @f(%e: vector<4xf8E8M0FNU>, %b: vector<128xf8E5M2>, %e2: vector<4xf8E8M0FNU>, %b2: vector<64xf4E2M1FN>, %sum8: vector<16xf32>) {
  amdgpu.scaled_wmma 32x16x128 (%e * %b) * (%e2 * %b2) + %sum8 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E8M0FNU>, vector<128xf8E5M2>, vector<4xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<16xf32>
  return
}
