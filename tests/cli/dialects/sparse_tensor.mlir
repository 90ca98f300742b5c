// RUN: print %s | print --lang mlir -

#list = #sparse_tensor.encoding<{map = (r, c) -> (r : compressed(nonordered, nonunique), c : singleton), crdWidth = 16}>
#blocks = #sparse_tensor.encoding<{
  map = {hi, lo}(i = hi * 4 + lo) -> (hi = i floordiv 4 : dense, lo = i mod 4 : structured[2, 4]),
  implicitVal = 0.0 : f32
}>
#window = #sparse_tensor.encoding<{map = (r : #sparse_tensor<slice(1, ?, 2)>, c) -> (c : dense, r : compressed)}>

func.func private @kinds(tensor<8xf32, #blocks>, tensor<?x?xf32, #window>, !sparse_tensor.storage_specifier<#list>)

func.func @walk(%t: tensor<4x4xf32, #list>, %x: f32) {
  %rows = sparse_tensor.extract_iteration_space %t lvls = 0 to 2
    : tensor<4x4xf32, #list> -> !sparse_tensor.iter_space<#list, lvls = 0 to 2>
  %last = sparse_tensor.iterate %it in %rows at(_, %c) iter_args(%seen = %x)
      : !sparse_tensor.iter_space<#list, lvls = 0 to 2> -> f32 {
    %value = sparse_tensor.extract_value %t at %it : tensor<4x4xf32, #list>, !sparse_tensor.iterator<#list, lvls = 0 to 2>
    sparse_tensor.yield %value : f32
  }
  sparse_tensor.coiterate (%rows, %rows) at(%r, _)
    : (!sparse_tensor.iter_space<#list, lvls = 0 to 2>, !sparse_tensor.iter_space<#list, lvls = 0 to 2>)
  case %left, %right {
  }
  case _, %right {
  }
  %sum = sparse_tensor.binary %x, %x : f32, f32 to f32 overlap = {} left = identity right = {}
  return
}
