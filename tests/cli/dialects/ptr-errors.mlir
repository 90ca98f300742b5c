// RUN: check --format short --split-input-file %s

func.func @f(%m: memref<4xf32>) {
  %0 = ptr.to_ptr %m : memref<4xf32> -> !ptr.ptr<#ptr.generic_space>
  return
}

// -----

func.func @f(%q: !ptr.ptr<#ptr.generic_space>) {
  %0 = ptr.load %q alignment = 3 : !ptr.ptr<#ptr.generic_space> -> i32
  return
}

// -----

func.func @f(%q: !ptr.ptr<#ptr.generic_space>) {
  %0 = ptr.load %q atomic release alignment = 4 : !ptr.ptr<#ptr.generic_space> -> i32
  return
}

// -----

// One case for each further rule.
module attributes {toy.spec = #ptr.spec<size = 7, abi = 3, preferred = 64>} {}

// -----

module attributes {toy.spec = #ptr.spec<size = 64, abi = 32, preferred = 16>} {}

// -----

func.func @f(%ps: tensor<4x!ptr.ptr<#ptr.generic_space>>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  ptr.gather %ps, %mask, %v : tensor<4x!ptr.ptr<#ptr.generic_space>> -> vector<4xf32>
  return
}

// -----

func.func @f(%ps: vector<4x!ptr.ptr<#ptr.generic_space>>, %offsets: vector<2xi32>) {
  ptr.ptr_add %ps, %offsets : vector<4x!ptr.ptr<#ptr.generic_space>>, vector<2xi32>
  return
}

// -----

func.func @f(%m: !ptr.ptr<#llvm.address_space<1>>) {
  ptr.to_ptr %m : !ptr.ptr<#llvm.address_space<1>> -> !ptr.ptr<#ptr.generic_space>
  return
}

// -----

func.func @f(%l: !ptr.ptr<#llvm.address_space<1>>) {
  ptr.load %l atomic syncscope("agent") not_atomic alignment = 4 : !ptr.ptr<#llvm.address_space<1>> -> i32
  return
}

// -----

func.func @f(%arg3: !ptr.ptr<#llvm.address_space<1>>) {
  %1 = "ptr.load"(%arg3) <{alignment = [], invariant = false, invariantGroup = false, nontemporal = false, ordering = 3 : i32, syncscope = "agent", volatile_ = false}> : (!ptr.ptr<#llvm.address_space<1>>) -> i32
  return
}

// -----

func.func @f(%l: !ptr.ptr<#llvm.address_space<1>>) {
  ptr.load %l atomic syncscope("agent") acquire alignment = 4 : !ptr.ptr<#llvm.address_space<1>> -> none
  return
}
