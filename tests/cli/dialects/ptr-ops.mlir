// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `ptr-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%ps: vector<4x!ptr.ptr<#ptr.generic_space>>, %offsets: vector<4xi32>, %m: memref<f32, #ptr.generic_space>, %l: !ptr.ptr<#llvm.address_space<1>>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  ptr.ptr_add %ps, %offsets : vector<4x!ptr.ptr<#ptr.generic_space>>, vector<4xi32>
  ptr.to_ptr %m : memref<f32, #ptr.generic_space> -> !ptr.ptr<#ptr.generic_space>
  ptr.load %l atomic syncscope("agent") acquire alignment = 4 : !ptr.ptr<#llvm.address_space<1>> -> i32
  ptr.gather %ps, %mask, %v : vector<4x!ptr.ptr<#ptr.generic_space>> -> vector<4xf32>
  return
}

module attributes {toy.spec = #ptr.spec<size = 64, abi = 32, preferred = 64>} {}
