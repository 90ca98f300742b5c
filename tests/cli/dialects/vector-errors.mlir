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

// -----

// One case for each further rule.
func.func @f(%m: vector<4x2xf32>) {
  vector.reduction <add>, %m : vector<4x2xf32> into f32
  return
}

// -----

func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) {
  vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 1} : vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %v: vector<5xf32>) {
  vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 1} : vector<4x2xf32>, vector<5xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %pair: vector<2xf32>, %v: vector<4xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %pair: vector<2xf32>, %v: f32) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<2xf32> into f32
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %pair: vector<2xf32>, %v: i1) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<2xf32> into i1
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %pair: vector<2xf32>, %v: vector<4xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (1)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %pair: vector<2xf32>, %v: vector<4xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, k, l) -> (i, k)>, affine_map<(i, k, l) -> (k)>, affine_map<(i, k, l) -> (i)>], iterator_types = ["parallel", "reduction", "parallel"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %pair: vector<4xf32>, %v: vector<4xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>, %pair: vector<2xf32>, %v: vector<4xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "parallel"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<2xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%sv: f32, %x: f32) {
  vector.outerproduct %sv, %x : f32, f32
  return
}

// -----

func.func @f(%sv: vector<2x[4]xf32>, %x: f32) {
  vector.outerproduct %sv, %x : vector<2x[4]xf32>, f32
  return
}

// -----

func.func @f(%sv: vector<[4]xf32>, %pair: vector<2xf32>) {
  vector.outerproduct %sv, %pair : vector<[4]xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%arg60: vector<4xf32>, %arg61: vector<2xf32>, %arg62: vector<4x2xf32>) {
  "vector.outerproduct"(%arg60, %arg61, %arg62) <{kind = #vector.kind<add>}> : (vector<4xf32>, vector<2xf32>, vector<4x2xf32>) -> (vector<2xf32>)
  return
}

// -----

func.func @f(%nested: memref<?xvector<2xf32>>, %n: index, %pair: vector<2xf32>, %mask: vector<4xi1>) {
  vector.transfer_read %nested[%n], %pair, %mask : memref<?xvector<2xf32>>, vector<4x2xf32>
  return
}

// -----

func.func @f(%row: memref<*xf32>, %n: index, %at: vector<4xi32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  vector.gather %row[%n] [%at], %mask, %v : memref<*xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

// -----

vector.constant_mask [4, 4] : vector<[4]xi1>

// -----

vector.constant_mask [2, 300] : vector<4x2xi1>

// -----

func.func @f() {
  vector.constant_mask [0, 1] : vector<4x2xi1>
  return
}

// -----

func.func @f(%mask: vector<4xi1>, %w: vector<4xf32>, %v: vector<4xf32>, %row: memref<?xf32>, %n: index) {
  vector.mask %mask, %w {
    vector.transfer_write %v, %row[%n] : vector<4xf32>, memref<?xf32>
  } : vector<4xi1>
  return
}

// -----

func.func @f(%mask: vector<4xi1>, %w: vector<4xf32>) {
  vector.mask %mask, %w {} : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%mask: vector<4xi1>, %v: vector<4xf32>) {
  vector.mask %mask {
    "arith.constant"() {value = 0} : () -> i64
    %sum = vector.reduction <add>, %v : vector<4xf32> into f32
    vector.yield %sum : f32
  } : vector<4xi1> -> f32
  return
}

// -----

func.func @f(%mask: vector<4xi1>, %v: vector<4xf32>) {
  vector.mask %mask {
    arith.addf %v, %v : vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%arg0: vector<4xi1>, %arg1: vector<4xf32>) {
  %0 = "vector.mask"(%arg0) ({
    "vector.reduction"(%arg1) <{fastmath = #arith.fastmath<none>, kind = #vector.kind<add>}> : (vector<4xf32>) -> (f32)
    "vector.yield"(%1) : (f32) -> ()
  }) : (vector<4xi1>) -> f32
  return
}

// -----

func.func @f(%arg0: vector<4xi1>, %arg1: vector<4xf32>) {
  %0 = "vector.mask"(%arg0, %arg0) ({
    %1 = "vector.reduction"(%arg1) <{fastmath = #arith.fastmath<none>, kind = #vector.kind<add>}> : (vector<4xf32>) -> f32
    "vector.yield"(%1) : (f32) -> ()
  }) : (vector<4xi1>, vector<4xi1>) -> f32
  return
}

// -----

func.func @f(%row: memref<?xf32>, %n: index, %mask: vector<1xi1>, %v: vector<4xf32>) {
  vector.compressstore %row[%n], %mask, %v : memref<?xf32>, vector<1xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%mem: memref<?x?xf32, strided<[?, 2]>>, %n: index) {
  vector.load %mem[%n, %n] : memref<?x?xf32, strided<[?, 2]>>, vector<4x2xf32>
  return
}

// -----

func.func @f(%mem: memref<?x?xf32>, %n: index) {
  vector.load %mem[%n, %n] : memref<?x?xf32>, vector<4x4x2xf32>
  return
}

// -----

func.func @f(%fixed: memref<4x2xf32, strided<[2, 2]>>) {
  vector.type_cast %fixed : memref<4x2xf32, strided<[2, 2]>> to memref<vector<4x2xf32>>
  return
}

// -----

func.func @f(%fixed: memref<4x2xf32>) {
  vector.type_cast %fixed : memref<4x2xf32> to memref<vector<4x2xf32>, 1>
  return
}

// -----

func.func @f(%fixed: memref<2x2xf32>) {
  vector.type_cast %fixed : memref<2x2xf32> to memref<vector<4x2xf32>>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  "vector.print"(%v) <{stringLiteral = "a"}> : (vector<4xf32>) -> ()
  return
}

// -----

func.func @f(%odd: vector<5xf32>) {
  vector.deinterleave %odd : vector<5xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %m: vector<4x2xf32>) {
  vector.insert %v, %m[3, 1] : vector<4xf32> into vector<4x2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  vector.from_elements %x : vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  vector.shuffle %v, %v [] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: vector<2xf32>) {
  vector.shape_cast %m : vector<2xf32> to vector<8xf32>
  return
}

// -----

func.func @f(%m: vector<[4]x2xf32>) {
  vector.shape_cast %m : vector<[4]x2xf32> to vector<8xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>) {
  vector.bitcast %m : vector<4x2xf32> to vector<3x4xf16>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>) {
  vector.bitcast %m : vector<4x2xf32> to vector<4x4xi7>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>) {
  vector.transpose %m, [1, 1] : vector<4x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%m: vector<4x1xf32>) {
  vector.transpose %m, [1, 0] : vector<4x1xf32> to vector<2x4xf32>
  return
}

// -----

func.func @f(%pair: vector<2xf32>, %m: vector<4x2xf32>) {
  vector.insert %pair, %m[3] {static_position = array<i64: 2, 0, 1>} : vector<2xf32> into vector<4x2xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>) {
  vector.extract_strided_slice %m {offsets = [2], sizes = [2], strides = [0]} : vector<4x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%m: vector<4x2xf32>) {
  vector.extract_strided_slice %m {offsets = [0, 0, 0], sizes = [0, 0, 0], strides = [1, 1, 1]} : vector<4x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%sv: vector<[4]xf32>) {
  vector.extract_strided_slice %sv {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32>
  return
}

// -----

func.func @f(%part: vector<2x2xf32>, %m: vector<2xf32>) {
  vector.insert_strided_slice %part, %m {offsets = [2, 0], strides = [1, 1]} : vector<2x2xf32> into vector<2xf32>
  return
}

// -----

func.func @f(%part: vector<2x2xf32>, %m: vector<[4]x2xf32>) {
  vector.insert_strided_slice %part, %m {offsets = [2, 0], strides = [1, 1]} : vector<2x2xf32> into vector<[4]x2xf32>
  return
}

// -----

func.func @f(%sv: vector<[4]xf32>) {
  vector.scalable.extract %sv[4] : vector<5xf32> from vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<f32>, %pair: vector<2xf32>) {
  vector.shuffle %v, %pair [5, 0, -1] : vector<f32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %pair: vector<2xf32>) {
  vector.shuffle %v, %pair [5, 0, -1] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%nested: memref<?xvector<2xf32>>, %n: index, %pair: vector<2xf32>) {
  vector.transfer_read %nested[%n], %pair : memref<?xvector<2xf32>>, vector<4x2xui8>
  return
}

// -----

func.func @f(%v: vector<4x2xf32>, %t: tensor<8xf32>, %n: index) {
  vector.transfer_write %v, %t[%n] {permutation_map = affine_map<(i) -> (i)>} : vector<4x2xf32>, tensor<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %t: tensor<8xf32>, %n: index) {
  vector.transfer_write %v, %t[%n] {permutation_map = affine_map<(i)[s] -> (i)>} : vector<4xf32>, tensor<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %t: tensor<8xf32>, %n: index) {
  vector.transfer_write %v, %t[%n] {in_bounds = [], permutation_map = affine_map<(i) -> (i)>} : vector<4xf32>, tensor<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %n: index, %x: f32) {
  vector.transfer_read %v[%n], %x : vector<4xf32>, vector<4xf32>
  return
}
