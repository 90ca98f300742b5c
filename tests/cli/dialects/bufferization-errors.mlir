// RUN: check --format short --split-input-file %s

func.func @f(%i: index, %d: tensor<?xf32>) {
  %0 = bufferization.alloc_tensor(%i) copy(%d) : tensor<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %t: tensor<4xf32>) {
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%c: i1, %m: memref<4xf32>) {
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f() {
  %0 = tensor.empty() {bufferization.manual_deallocation} : tensor<f32>
  return
}

// -----

func.func private @f(tensor<f32> {bufferization.access = "peek"})
