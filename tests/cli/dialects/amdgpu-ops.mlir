// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `amdgpu-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%m: memref<8xf32>, %i: i32, %n: index, %lds: memref<8xf32, #gpu.address_space<workgroup>>) {
  amdgpu.raw_buffer_load %m[%i] : memref<8xf32>, i32 -> f32
  amdgpu.fat_raw_buffer_cast %m : memref<8xf32> to memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
  amdgpu.gather_to_lds %m[%n], %lds[%n] : f32, memref<8xf32>, memref<8xf32, #gpu.address_space<workgroup>>
  amdgpu.transpose_load %lds[%n] : memref<8xf32, #gpu.address_space<workgroup>> -> vector<4xf16>
  amdgpu.make_dma_base %m[%n], %lds[%n] : memref<8xf32>, memref<8xf32, #gpu.address_space<workgroup>> -> !amdgpu.tdm_base<f32>
  return
}

func.func @f1(%h: vector<4xf16>, %h2: vector<4xf16>, %sum: vector<4xf32>, %h8: vector<8xf16>, %sum8: vector<8xf32>, %x: f32) {
  amdgpu.mfma 16x16x16 %h * %h2 + %sum {abid = 1 : i32, cbsz = 1 : i32} blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  amdgpu.wmma 16x16x16 %h8 * %h8 + %sum8 : vector<8xf16>, vector<8xf16>, vector<8xf32>
  amdgpu.dpp %x %x row_shl(3 : i32) : f32
  return
}

func.func @f2(%small: vector<8xf4E2M1FN>, %e: vector<4xf8E8M0FNU>, %b: vector<64xf4E2M1FN>, %e2: vector<4xf8E8M0FNU>, %b2: vector<64xf4E2M1FN>, %sum8: vector<8xf32>) {
  amdgpu.scaled_ext_packed_matrix %small scale(%e) blockSize(32) firstScaleLane(0) firstScaleByte(2) : vector<8xf4E2M1FN>, vector<4xf8E8M0FNU> -> vector<8xf32>
  amdgpu.scaled_wmma 16x16x128 (%e * %b) * (%e2 * %b2) + %sum8 {a_first_scale_lane = 0 : i32, b_first_scale_lane = 0 : i32} : vector<4xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<4xf8E8M0FNU>, vector<64xf4E2M1FN>, vector<8xf32>
  return
}

func.func @f3(%e: vector<4xf8E8M0FNU>, %f8: vector<32xf8E4M3FN>, %sum: vector<4xf32>, %h: vector<4xf16>, %h8: vector<8xf16>, %idx: vector<4xi8>) {
  amdgpu.scaled_mfma 16x16x128 (%e[0] * %f8) * (%e[1] * %f8) + %sum : vector<4xf8E8M0FNU>, vector<32xf8E4M3FN>, vector<4xf8E8M0FNU>, vector<32xf8E4M3FN>, vector<4xf32>
  amdgpu.sparse_mfma 16x16x32 %h * %h8 + %sum sparse(%idx : vector<4xi8>) {abid = 3 : i32} : vector<4xf16>, vector<8xf16>, vector<4xf32>
  return
}

func.func @f4(%base: !amdgpu.tdm_base<f32>, %mask: vector<16xi1>, %early: i1, %gathered: !amdgpu.tdm_gather_base<f32, i32>, %rows: vector<4xi32>) {
  amdgpu.make_dma_descriptor %base globalSize [4, 8] globalStride [8, 1] sharedSize [2, 8] workgroupMask %mask earlyTimeout %early : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  amdgpu.make_gather_dma_descriptor %gathered[%rows] globalSize [4, 8] globalStride [8, 1] sharedSize [2, 8] : !amdgpu.tdm_gather_base<f32, i32>, vector<4xi32> -> !amdgpu.tdm_descriptor
  return
}
