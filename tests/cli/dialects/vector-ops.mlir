// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `vector-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%m: vector<4x2xf32>, %pair: vector<2xf32>, %v: vector<4xf32>, %sv: vector<[4]xf32>, %x: f32, %n: index) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %m, %pair, %v : vector<4x2xf32>, vector<2xf32> into vector<4xf32>
  vector.outerproduct %v, %pair, %m : vector<4xf32>, vector<2xf32>
  vector.outerproduct %sv, %x : vector<[4]xf32>, f32
  vector.reduction <maxnumf>, %v : vector<4xf32> into f32
  vector.multi_reduction <add>, %m, %v [1] : vector<4x2xf32> to vector<4xf32>
  vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 1} : vector<4x2xf32>, vector<4xf32>
  vector.broadcast %pair : vector<2xf32> to vector<4x2xf32>
  vector.shuffle %v, %pair [5, 0, -1] : vector<4xf32>, vector<2xf32>
  vector.extract %m[3, %n] : f32 from vector<4x2xf32>
  vector.insert %pair, %m[3] : vector<2xf32> into vector<4x2xf32>
  vector.extract_strided_slice %m {offsets = [2], sizes = [2], strides = [1]} : vector<4x2xf32> to vector<2x2xf32>
  return
}

func.func @f1(%part: vector<2x2xf32>, %m: vector<4x2xf32>, %fixed: memref<4x2xf32>, %sv: vector<[4]xf32>, %v: vector<4xf32>, %x: f32) {
  vector.insert_strided_slice %part, %m {offsets = [2, 0], strides = [1, 1]} : vector<2x2xf32> into vector<4x2xf32>
  vector.shape_cast %m : vector<4x2xf32> to vector<8xf32>
  vector.bitcast %m : vector<4x2xf32> to vector<4x4xf16>
  vector.transpose %m, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
  vector.type_cast %fixed : memref<4x2xf32> to memref<vector<4x2xf32>>
  vector.scalable.extract %sv[4] : vector<4xf32> from vector<[4]xf32>
  vector.scalable.insert %v, %sv[4] : vector<4xf32> into vector<[4]xf32>
  vector.from_elements %x, %x : vector<2xf32>
  return
}

func.func @f2(%mem: memref<?x?xf32>, %n: index, %nested: memref<?xvector<2xf32>>, %row: memref<?xf32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  vector.load %mem[%n, %n] : memref<?x?xf32>, vector<4x2xf32>
  vector.load %nested[%n] : memref<?xvector<2xf32>>, vector<2xf32>
  vector.maskedload %row[%n], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return
}

func.func @f3(%row: memref<?xf32>, %n: index, %at: vector<4xi32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  vector.gather %row[%n] [%at], %mask, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %row[%n], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.constant_mask [2, 1] : vector<4x2xi1>
  vector.constant_mask [4] : vector<[4]xi1>
  vector.create_mask %n, %n : vector<4x2xi1>
  return
}

func.func @f4(%mem: memref<?x?xf32>, %n: index, %x: f32, %mask2: vector<4x2xi1>, %nested: memref<?xvector<2xf32>>, %pair: vector<2xf32>) {
  vector.transfer_read %mem[%n, %n], %x, %mask2 {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (i, j)>} : memref<?x?xf32>, vector<4x2xf32>
  vector.transfer_read %nested[%n], %pair : memref<?xvector<2xf32>>, vector<4x2xf32>
  return
}

func.func @f5(%v: vector<4xf32>, %t: tensor<8xf32>, %n: index) {
  vector.transfer_write %v, %t[%n] {permutation_map = affine_map<(i) -> (i)>} : vector<4xf32>, tensor<8xf32>
  return
}

func.func @f6(%mask: vector<4xi1>, %w: vector<4xf32>, %row: memref<?xf32>, %n: index, %x: f32, %v: vector<4xf32>) {
  vector.mask %mask, %w {
    vector.transfer_read %row[%n], %x : memref<?xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  vector.mask %mask {
    %sum = vector.reduction <add>, %v : vector<4xf32> into f32
    vector.yield %sum : f32
  } : vector<4xi1> -> f32
  return
}
