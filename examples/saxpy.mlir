// y = a * x + y, as a loop over buffers.
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %length = memref.dim %x, %zero : memref<?xf32>
  scf.for %i = %zero to %length step %one {
    %xi = memref.load %x[%i] : memref<?xf32>
    %yi = memref.load %y[%i] : memref<?xf32>
    %scaled = arith.mulf %a, %xi : f32
    %sum = arith.addf %scaled, %yi : f32
    memref.store %sum, %y[%i] : memref<?xf32>
  }
  return
}
