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

// -----

// One case for each further rule.
func.func @f(%m: memref<?xf32>) {
  "bufferization.dealloc"(%m) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (memref<?xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<?xf32>) {
  bufferization.materialize_in_destination %t in restrict writable %t : (tensor<?xf32>, tensor<?xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %u: tensor<?xf32>) {
  bufferization.materialize_in_destination %t in %u {restrict} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>, %u: tensor<?x1xf32>) {
  bufferization.materialize_in_destination %t in %u : (tensor<?xf32>, tensor<?x1xf32>) -> tensor<?x1xf32>
  return
}

// -----

func.func @f(%n: index) {
  memref.alloc(%n) {bufferization.to_tensor} : memref<?xf32>
  return
}

// -----

func.func private @f(tensor<4xf32> {bufferization.writable = true})

// -----

func.func @f(%t: tensor<?xf32>, %n: index) {
  bufferization.materialize_in_destination %t in %n : (tensor<?xf32>, index) -> ()
  return
}
