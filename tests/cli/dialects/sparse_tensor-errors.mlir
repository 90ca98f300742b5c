// RUN: check --format short --split-input-file %s

#e = #sparse_tensor.encoding<{map = (r) -> (r : singleton)}>

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : compressed), posWidth = 12}>

// -----

#e = #sparse_tensor.encoding<{map = (r, c) -> (r + c : dense, c : compressed)}>

// -----

#e = #sparse_tensor.encoding<{map = {a, b}(r = b, c = a) -> (a = r : dense, b = c : dense)}>

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : dense(nonunique))}>

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : compressed)}>
func.func private @f(tensor<2x2xf32, #e>)

// -----

#e = #sparse_tensor.encoding<{map = (r) -> (r : compressed), implicitVal = 1.0 : f32}>
func.func private @f(tensor<2xf32, #e>)

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%s: tensor<4x6xf32, #rows>) {
  %0 = sparse_tensor.positions %s {level = 2 : index} : tensor<4x6xf32, #rows> to memref<?xindex>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%u: tensor<4x6xf32>) {
  %0 = sparse_tensor.convert %u : tensor<4x6xf32> to tensor<4x7xf32, #rows>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%t: tensor<4xf32>, %w: tensor<5x1xi32>) {
  %0 = sparse_tensor.assemble (%w), %t : (tensor<5x1xi32>), tensor<4xf32> to tensor<4x6xf32, #rows>
  return
}

// -----

func.func @f(%u: tensor<4x6xf32>) {
  %0 = sparse_tensor.concatenate %u, %u {dimension = 0 : index} : tensor<4x6xf32>, tensor<4x6xf32> to tensor<9x6xf32>
  return
}

// -----

func.func @f(%x: f32) {
  %0 = sparse_tensor.select %x : f32 {
  ^test(%value: f32):
    sparse_tensor.yield %value : f32
  }
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (r, c) -> (r : dense, c : compressed)}>
func.func @f(%s: tensor<4x6xf32, #rows>) {
  %0 = sparse_tensor.extract_iteration_space %s lvls = 1 : tensor<4x6xf32, #rows> -> !sparse_tensor.iter_space<#rows, lvls = 1>
  return
}

// -----

// One case for each further rule.
func.func @f(%x: f32) {
  sparse_tensor.unary %x : f32 to f32 present = {} absent = {
    %sum = arith.addf %x, %x : f32
    sparse_tensor.yield %sum : f32
  }
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>, %x: f32) {
  sparse_tensor.foreach in %t init(%x) {order = affine_map<(i) -> (i)>} : tensor<4x4xf32, #rows>, f32 -> f32 do {
  ^bb0(%i: index, %j: index, %value: f32, %sum: f32):
    sparse_tensor.yield %x : f32
  }
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %x: f32) {
  sparse_tensor.foreach in %t init(%x) : tensor<3xf32>, f32 -> f32 do {
  ^bb0(%i: index, %j: index, %value: f32, %sum: f32):
    sparse_tensor.yield %x : f32
  }
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> ()}>
func.func @f(%l: tensor<?x4xf32, #list>) {
  sparse_tensor.coordinates_buffer %l : tensor<?x4xf32, #list> to memref<?xindex>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique))}>
func.func @f(%l: tensor<4x4xf32, #list>) {
  sparse_tensor.coordinates_buffer %l : tensor<4x4xf32, #list> to memref<?xindex>
  return
}

// -----

#window = #sparse_tensor.encoding<{map = (i : #sparse_tensor<slice(1, 4, 2)>) -> (i floordiv 2 : dense, i mod 2 : compressed)}>
func.func @f(%w: tensor<4xf32, #window>) {
  sparse_tensor.slice.offset %w at 0 : tensor<4xf32, #window>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed(soa)), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>) {
  sparse_tensor.positions %t {level = 1 : index} : tensor<4x4xf32, #rows> to memref<?xi32>
  return
}

// -----

#batched = #sparse_tensor.encoding<{map = (i, j) -> (j : compressed, i : batch)}>
func.func @f(%e: tensor<2x4xf32, #batched>) {
  sparse_tensor.values %e : tensor<2x4xf32, #batched> to memref<2x?xf32>
  return
}

// -----

#blocks = #sparse_tensor.encoding<{map = (i) -> (i mod 4 : structured[2, 4], i mod 4 : structured[2, 4])}>
func.func @f(%b: tensor<?xf32, #blocks>) {
  sparse_tensor.number_of_entries %b : tensor<?xf32, #blocks>
  return
}

// -----

#blocks = #sparse_tensor.encoding<{map = (i) -> (i floordiv 4 : dense, i mod 4 : structured[2, 7])}>
func.func @f(%n: index) {
  sparse_tensor.crd_translate dim_to_lvl [%n] as #blocks : index, index
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%space: !sparse_tensor.iter_space<#list, lvls = 0>, %x: f32) {
  sparse_tensor.coiterate (%space, %space) at(%c) iter_args(%a = %x) : (!sparse_tensor.iter_space<#list, lvls = 0>, !sparse_tensor.iter_space<#list, lvls = 0>) -> f32 case %j, _ {
  sparse_tensor.yield %x : f32
  } case %i, _ {
    sparse_tensor.yield %x : f32
  }
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#loose = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique, nonordered), j : singleton(nonordered))}>
func.func @f(%u: tensor<4x4xf32, #loose>, %last: !sparse_tensor.iterator<#list, lvls = 1>) {
  sparse_tensor.extract_value %u at %last : tensor<4x4xf32, #loose>, !sparse_tensor.iterator<#list, lvls = 1>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%l: tensor<4x4xf32, #list>, %last: !sparse_tensor.iterator<#list, lvls = 0>) {
  sparse_tensor.extract_value %l at %last : tensor<4x4xf32, #list>, !sparse_tensor.iterator<#list, lvls = 0>
  return
}

// -----

func.func @f(%space: !llvm.ptr, %x: f32) {
  sparse_tensor.iterate %i in %space at(%c) iter_args(%a = %x) : !llvm.ptr -> f32 {
    sparse_tensor.yield %x : f32
  }
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%space: !sparse_tensor.iter_space<#list, lvls = 0>, %x: f32) {
  sparse_tensor.coiterate (%space, %space) at(%c) iter_args(%a = %x) : () -> f32 case %i, _ {
    sparse_tensor.yield %x : f32
  }
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%space: !sparse_tensor.iter_space<#list, lvls = 0>, %x: f32) {
  sparse_tensor.coiterate (%space, %space) at(%c, %c) iter_args(%a = %x) : (!sparse_tensor.iter_space<#list, lvls = 0>, !sparse_tensor.iter_space<#list, lvls = 0>) -> f32 case %i, _ {
    sparse_tensor.yield %x : f32
  }
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%l: tensor<4x4xf32, #list>, %it: !sparse_tensor.iterator<#list, lvls = 0>) {
  sparse_tensor.extract_iteration_space %l at %it lvls = 1 : tensor<4x4xf32, #list>, !sparse_tensor.iterator<#list, lvls = 0> -> !sparse_tensor.iter_space<#list, lvls = 2>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#loose = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique, nonordered), j : singleton(nonordered))}>
func.func @f(%u: tensor<4x4xf32, #loose>, %it: !sparse_tensor.iterator<#list, lvls = 0>) {
  sparse_tensor.extract_iteration_space %u at %it lvls = 1 : tensor<4x4xf32, #loose>, !sparse_tensor.iterator<#list, lvls = 0> -> !sparse_tensor.iter_space<#loose, lvls = 1>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(), j : singleton)}>
func.func @f(%l: tensor<4x4xf32, #list>, %it: !sparse_tensor.iterator<#list, lvls = 3>) {
  sparse_tensor.extract_iteration_space %l at %it lvls = 1 : tensor<4x4xf32, #list>, !sparse_tensor.iterator<#list, lvls = 3> -> !sparse_tensor.iter_space<#list, lvls = 1>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%ends: tensor<2xindex>, %at: tensor<3x2xindex>, %values: tensor<3xf32>) {
  sparse_tensor.assemble (%ends, %at), %values : (tensor<2xindex>, tensor<3x2xindex>), tensor<3xf32> to tensor<?x4xf32, #list>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%l: tensor<4x4xf32, #rows>) {
  sparse_tensor.coordinates_buffer %l : tensor<4x4xf32, #rows> to memref<?xindex>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%open: memref<?xf32>, %flags: memref<?xi1>, %added: memref<?xindex>, %n: index, %t: tensor<4x4xf32, #rows>) {
  sparse_tensor.compress %open, %flags, %added, %n into %t[] : memref<?xf32>, memref<?xi1>, memref<?xindex>, tensor<4x4xf32, #rows>
  return
}

// -----

#blocks = #sparse_tensor.encoding<{map = (i) -> (i floordiv 4 : dense, i mod 4 : structured[2, 4])}>
func.func @f(%t: tensor<8xf32, #blocks>, %n: index, %open: memref<?xf32>, %x: f32) {
  %one = arith.constant 3 : index
  sparse_tensor.lvl %t, %one : tensor<8xf32, #blocks>
  sparse_tensor.push_back %n, %open, %x, %one : index, memref<?xf32>, f32, index
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>, %n: index, %open: memref<?xf32>, %x: f32) {
  %one = arith.constant 0 : index
  sparse_tensor.lvl %t, %one : tensor<4x4xf32, #rows>
  sparse_tensor.push_back %n, %open, %x, %one : index, memref<?xf32>, f32, index
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%ends: tensor<2xindex>, %at: tensor<3x4xindex>, %values: tensor<3xf32>) {
  sparse_tensor.assemble (%ends, %at), %values : (tensor<2xindex>, tensor<3x4xindex>), tensor<3xf32> to tensor<4x4xf32, #list>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%sizes: !sparse_tensor.storage_specifier<#list>) {
  sparse_tensor.storage_specifier.get %sizes val_mem_sz at 0 : !sparse_tensor.storage_specifier<#list>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%sizes: !sparse_tensor.storage_specifier<#list>) {
  sparse_tensor.storage_specifier.get %sizes dim_stride at 0 : !sparse_tensor.storage_specifier<#list>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%sizes: !sparse_tensor.storage_specifier<#list>) {
  sparse_tensor.storage_specifier.get %sizes pos_mem_sz at 1 : !sparse_tensor.storage_specifier<#list>
  return
}

// -----

#window = #sparse_tensor.encoding<{map = (i : #sparse_tensor<slice(1, 4, 2)>) -> (i : compressed)}>
func.func @f(%w: tensor<4xf32, #window>) {
  sparse_tensor.convert %w : tensor<4xf32, #window> to tensor<4xf32, #window>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%t: tensor<4x4xf32, #rows>) {
  sparse_tensor.reinterpret_map %t : tensor<4x4xf32, #rows> to tensor<4x4xf32, #list>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x2xf32, #rows>) {
  sparse_tensor.reinterpret_map %t : tensor<4x2xf32, #rows> to tensor<4x4xf32, #rows>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
#loose = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique, nonordered), j : singleton(nonordered))}>
func.func @f(%u: tensor<4x4xf32, #loose>) {
  sparse_tensor.reorder_coo quick_sort %u : tensor<4x4xf32, #loose> to tensor<4x4xf32, #rows>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton), posWidth = 8}>
#loose = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique, nonordered), j : singleton(nonordered))}>
func.func @f(%u: tensor<4x4xf32, #loose>) {
  sparse_tensor.reorder_coo quick_sort %u : tensor<4x4xf32, #loose> to tensor<4x4xf32, #list>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>) {
  sparse_tensor.concatenate %t {dimension = 0 : index} : tensor<4x4xf32, #rows> to tensor<4x4xf32>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>, %d: tensor<4xf32>) {
  sparse_tensor.concatenate %t, %d {dimension = 0 : index} : tensor<4x4xf32, #rows>, tensor<4xf32> to tensor<8x4xf32>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>, %d: tensor<4x4xf32>) {
  sparse_tensor.concatenate %t, %d {dimension = 0 : index} : tensor<4x4xf32, #rows>, tensor<4x4xf32> to tensor<8x3xf32>
  return
}

// -----

#blocks = #sparse_tensor.encoding<{map = (i) -> (i floordiv 4 : dense, i mod 4 : structured[2, 4])}>
sparse_tensor.crd_translate dim_to_lvl [] as #blocks : index, index

// -----

func.func @f(%buffer: memref<8xindex>) {
  %four = arith.constant 4 : index
  sparse_tensor.sort quick_sort %four, %buffer {perm_map = affine_map<(i, j) -> (j)>} : memref<8xindex>
  return
}

// -----

func.func @f(%buffer: memref<4xindex>) {
  %four = arith.constant 4 : index
  sparse_tensor.sort heap_sort %four, %buffer {perm_map = affine_map<(i, j) -> (j, i)>} : memref<4xindex>
  return
}

// -----

#batched = #sparse_tensor.encoding<{map = (i, j) -> (i : batch, j : compressed)}>
func.func @f(%e: tensor<2x4xf32, #batched>) {
  sparse_tensor.values %e : tensor<2x4xf32, #batched> to memref<2xf32>
  return
}

// -----

#batched = #sparse_tensor.encoding<{map = (i, j) -> (i : batch, j : compressed)}>
func.func @f(%e: tensor<2x4xf32, #batched>) {
  sparse_tensor.values %e : tensor<2x4xf32, #batched> to memref<2x?xf32, 3>
  return
}

// -----

#batched = #sparse_tensor.encoding<{map = (i, j) -> (i : batch, j : compressed)}>
func.func @f(%e: tensor<2x4xf32, #batched>) {
  sparse_tensor.values %e : tensor<2x4xf32, #batched> to memref<2x?xf32, strided<[2, 2]>>
  return
}

// -----

#window = #sparse_tensor.encoding<{map = (i : #sparse_tensor<slice(1, -1, 2)>) -> (i : compressed)}>
func.func @f(%w: tensor<4xf32, #window>) {
  sparse_tensor.slice.offset %w at 1 : tensor<4xf32, #window>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = -2, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%d: tensor<4x4xf32>) {
  sparse_tensor.convert %d : tensor<4x4xf32> to tensor<4x4xf32, #rows>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = "a", implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>) {
  sparse_tensor.positions %t {level = 1 : index} : tensor<4x4xf32, #rows> to memref<?xi32>
  return
}

// -----

#window = #sparse_tensor.encoding<{}>
func.func @f(%w: tensor<4xf32, #window>) {
  sparse_tensor.slice.offset %w at 300 : tensor<4xf32, #window>
  return
}

// -----

#window = #sparse_tensor.encoding<{map = (i : 1) -> (i : compressed)}>
func.func @f(%w: tensor<4xf32, #window>) {
  sparse_tensor.slice.offset %w at 0 : tensor<4xf32, #window>
  return
}

// -----

#rows = #sparse_tensor.encoding<{map = (i, i) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 16, explicitVal = 1.0 : f32, implicitVal = 0.0 : f32}>
func.func @f(%t: tensor<4x4xf32, #rows>) {
  sparse_tensor.positions %t {level = 1 : index} : tensor<4x4xf32, #rows> to memref<?xi32>
  return
}

// -----

#list = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
func.func @f(%sizes: !sparse_tensor.storage_specifier<1>) {
  sparse_tensor.storage_specifier.get %sizes pos_mem_sz at 0 : !sparse_tensor.storage_specifier<1>
  return
}
