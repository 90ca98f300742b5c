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
