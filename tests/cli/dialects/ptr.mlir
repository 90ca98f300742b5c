// RUN: print %s | print --lang mlir -

!p = !ptr.ptr<#ptr.generic_space>

func.func @walk(%offsets: vector<4xi32>, %m: memref<f32, #ptr.generic_space>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %fixed = ptr.constant #ptr.address<0x10000000000000000> : !p
  %start = ptr.to_ptr %m : memref<f32, #ptr.generic_space> -> !p
  %lanes = ptr.ptr_add inbounds %start, %offsets : !p, vector<4xi32>
  %word = ptr.load volatile %fixed atomic syncscope("agent") acquire nontemporal alignment = 4 : !p -> i32
  ptr.store %word, %start : i32, !p
  %some = ptr.gather %lanes, %mask, %v alignment = 8 : vector<4x!p> -> vector<4xf32>
  %distance = ptr.ptr_diff nuw | nsw %start, %fixed : !p -> i64
  return
}
