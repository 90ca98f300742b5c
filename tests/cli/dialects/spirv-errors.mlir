// RUN: check --split-input-file --format short %s

func.func private @f(!spirv.array<0 x f32>)

// -----

func.func private @f(!spirv.ptr<index, Uniform>)

// -----

func.func private @f(!spirv.struct<(f32 [0], i32)>)

// -----

func.func private @f(!spirv.struct<lost>)

// -----

func.func private @f(f32 {spirv.colour})

// -----

spirv.module Logical GLSL450 {
  spirv.EntryPoint "Vertex" @absent
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() -> i32 "None" {
    spirv.Return
  }
}

// -----

spirv.GlobalVariable @g : !spirv.ptr<f32, Function>

// -----

func.func @f() {
  spirv.ExecutionMode @f "ContractionOff"
  return
}

// -----

func.func @f() {
  %0 = spirv.Constant dense<[1, 2, 3]> : tensor<3xi32> : !spirv.array<2 x i32>
  return
}

// -----

func.func @f() {
  %0 = spirv.Constant dense<[[1, 2]]> : !spirv.coopmatrix<1x2xi32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  %0 = spirv.CompositeExtract %v[2 : i32] : vector<2xf32>
  return
}

// -----

func.func @f(%p: !spirv.ptr<!spirv.struct<(f32)>, Function>, %i: i32) {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  return
}

// -----

func.func @f() {
  spirv.MemoryBarrier <Device>, <Acquire|Release>
  return
}

// -----

func.func @f(%x: f32) {
  %0 = spirv.Bitcast %x : f32 to i64
  return
}

// -----

func.func @f(%x: vector<4xi16>) {
  %0 = spirv.SDot %x, %x : vector<4xi16> -> i32
  return
}

// -----

func.func @f(%m: !spirv.matrix<3 x vector<2xf32>>) {
  %0 = spirv.Transpose %m : !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<3 x vector<2xf32>>
  return
}

// -----

func.func @f(%x: i32) {
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %x : i32 -> i32
  return
}

// -----

func.func @f(%i: !spirv.image<f32, Dim3D, NoDepth, Arrayed, SingleSampled, NoSampler, Rgba8>) {
  %0 = spirv.ImageQuerySize %i : !spirv.image<f32, Dim3D, NoDepth, Arrayed, SingleSampled, NoSampler, Rgba8> -> vector<3xi32>
  return
}

// -----

func.func @f() {
  spirv.mlir.selection {
    spirv.mlir.merge
  }
  return
}
