// RUN: check --format short --split-input-file %s

func.func @f(%v: vector<6xf32>) {
  %0 = vector.broadcast %v : vector<6xf32> to vector<6x2xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  %0 = vector.extract %v[6] : f32 from vector<6xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  %0 = vector.reduction <xor>, %v : vector<6xf32> into f32
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  %0 = vector.extract_strided_slice %v {offsets = [5], sizes = [2], strides = [1]} : vector<6xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>, %m: memref<?xf32>, %i: index) {
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<6xf32>, memref<?xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>, %m: memref<?xf32>, %i: index, %k: vector<5xi1>) {
  vector.maskedstore %m[%i], %k, %v : memref<?xf32>, vector<5xi1>, vector<6xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>, %k: vector<5xi1>) {
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<6xf32> into f32 } : vector<5xi1> -> f32
  return
}

// -----

func.func @f() {
  %0 = vector.constant_mask [2] : vector<[4]xi1>
  return
}
