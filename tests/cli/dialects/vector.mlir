// RUN: print %s | print --lang mlir -

#row = affine_map<(k) -> (k)>
#sum = affine_map<(k) -> ()>

func.func @rows(%m: memref<?x?xf32>, %i: index, %zero: f32) {
  %mask = vector.create_mask %i : vector<6xi1>
  %a = vector.transfer_read %m[%i, %i], %zero, %mask {in_bounds = [false]} : memref<?x?xf32>, vector<6xf32>
  %b = vector.shuffle %a, %a [11, 0, -1, 2, 3, 4] : vector<6xf32>, vector<6xf32>
  %dot = vector.mask %mask {
    vector.contract {indexing_maps = [#row, #row, #sum], iterator_types = ["reduction"]} %a, %b, %zero
        : vector<6xf32>, vector<6xf32> into f32
  } : vector<6xi1> -> f32
  %even, %odd = vector.deinterleave %b : vector<6xf32> -> vector<3xf32>
  %parts:3 = vector.to_elements %odd : vector<3xf32>
  %pair = vector.from_elements %dot, %parts#2 : vector<2xf32>
  %outer = vector.outerproduct %pair, %even : vector<2xf32>, vector<3xf32>
  vector.transfer_write %outer, %m[%i, %i] {permutation_map = affine_map<(i, j) -> (j, i)>}
      : vector<2x3xf32>, memref<?x?xf32>
  %scale = vector.vscale
  %two = arith.constant 2 : index
  %length = arith.muli %two, %scale : index
  return
}
