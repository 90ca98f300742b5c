// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `sparse_tensor-errors.mlir`, and every op with a syntax of its own.

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#loose = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique, nonordered), j : singleton(nonordered))}>
#window = #sparse_tensor.encoding<{map = (i : #sparse_tensor<slice(1, 4, 2)>) -> (i : compressed)}>
#blocks = #sparse_tensor.encoding<{map = (i) -> (i floordiv 4 : dense, i mod 4 : structured[2, 4])}>
#batched = #sparse_tensor.encoding<{map = (i, j) -> (i : batch, j : compressed)}>

func.func @f0(%ends: tensor<2xindex>, %at: tensor<3x2xindex>, %values: tensor<3xf32>, %t: tensor<4x4xf32, #rows>, %l: tensor<4x4xf32, #list>, %e: tensor<2x4xf32, #batched>) {
  sparse_tensor.assemble (%ends, %at), %values : (tensor<2xindex>, tensor<3x2xindex>), tensor<3xf32> to tensor<4x4xf32, #list>
  sparse_tensor.positions %t {level = 1 : index} : tensor<4x4xf32, #rows> to memref<?xi32>
  sparse_tensor.coordinates %l {level = 1 : index} : tensor<4x4xf32, #list> to memref<?xindex, strided<[?], offset: ?>>
  sparse_tensor.coordinates_buffer %l : tensor<4x4xf32, #list> to memref<?xindex>
  sparse_tensor.values %e : tensor<2x4xf32, #batched> to memref<2x?xf32>
  return
}

func.func @f1(%b: tensor<8xf32, #blocks>, %w: tensor<4xf32, #window>, %sizes: !sparse_tensor.storage_specifier<#list>, %d: tensor<4x4xf32>, %t: tensor<4x4xf32, #rows>, %u: tensor<4x4xf32, #loose>) {
  sparse_tensor.number_of_entries %b : tensor<8xf32, #blocks>
  sparse_tensor.slice.offset %w at 0 : tensor<4xf32, #window>
  sparse_tensor.storage_specifier.get %sizes pos_mem_sz at 0 : !sparse_tensor.storage_specifier<#list>
  sparse_tensor.convert %d : tensor<4x4xf32> to tensor<4x4xf32, #rows>
  sparse_tensor.reinterpret_map %t : tensor<4x4xf32, #rows> to tensor<4x4xf32, #rows>
  sparse_tensor.reorder_coo quick_sort %u : tensor<4x4xf32, #loose> to tensor<4x4xf32, #list>
  sparse_tensor.concatenate %t, %d {dimension = 0 : index} : tensor<4x4xf32, #rows>, tensor<4x4xf32> to tensor<8x4xf32>
  return
}

func.func @f2(%n: index, %open: memref<?xf32>, %flags: memref<?xi1>, %added: memref<?xindex>, %t: tensor<4x4xf32, #rows>, %x: f32) {
  sparse_tensor.crd_translate dim_to_lvl [%n] as #blocks : index, index
  sparse_tensor.compress %open, %flags, %added, %n into %t[%n] : memref<?xf32>, memref<?xi1>, memref<?xindex>, tensor<4x4xf32, #rows>
  %one = arith.constant 1 : index
  sparse_tensor.lvl %t, %one : tensor<4x4xf32, #rows>
  sparse_tensor.push_back %n, %open, %x, %one : index, memref<?xf32>, f32, index
  return
}

func.func @f3(%buffer: memref<8xindex>, %x: f32, %go: i1) {
  %four = arith.constant 4 : index
  sparse_tensor.sort quick_sort %four, %buffer {perm_map = affine_map<(i, j) -> (j, i)>} : memref<8xindex>
  sparse_tensor.binary %x, %x : f32, f32 to f32 overlap = {
  ^bb0(%p: f32, %q: f32):
    sparse_tensor.yield %p : f32
  } left = identity right = {}
  %one = arith.constant 1.0 : f32
  sparse_tensor.unary %x : f32 to f32 present = {} absent = {
    sparse_tensor.yield %one : f32
  }
  sparse_tensor.select %x : f32 {
  ^bb0(%p: f32):
    sparse_tensor.yield %go : i1
  }
  return
}

func.func @f4(%t: tensor<4x4xf32, #rows>, %x: f32, %l: tensor<4x4xf32, #list>, %it: !sparse_tensor.iterator<#list, lvls = 0>, %last: !sparse_tensor.iterator<#list, lvls = 1>) {
  sparse_tensor.foreach in %t init(%x) : tensor<4x4xf32, #rows>, f32 -> f32 do {
  ^bb0(%i: index, %j: index, %value: f32, %sum: f32):
    sparse_tensor.yield %x : f32
  }
  sparse_tensor.extract_iteration_space %l at %it lvls = 1 : tensor<4x4xf32, #list>, !sparse_tensor.iterator<#list, lvls = 0> -> !sparse_tensor.iter_space<#list, lvls = 1>
  sparse_tensor.extract_value %l at %last : tensor<4x4xf32, #list>, !sparse_tensor.iterator<#list, lvls = 1>
  return
}

func.func @f5(%space: !sparse_tensor.iter_space<#list, lvls = 0>, %x: f32) {
  sparse_tensor.iterate %i in %space at(%c) iter_args(%a = %x) : !sparse_tensor.iter_space<#list, lvls = 0> -> f32 {
    sparse_tensor.yield %x : f32
  }
  return
}

func.func @f6(%space: !sparse_tensor.iter_space<#list, lvls = 0>, %x: f32) {
  sparse_tensor.coiterate (%space, %space) at(%c) iter_args(%a = %x) : (!sparse_tensor.iter_space<#list, lvls = 0>, !sparse_tensor.iter_space<#list, lvls = 0>) -> f32 case %i, _ {
    sparse_tensor.yield %x : f32
  }
  return
}
