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

// -----

// One case for each further rule.
spirv.func @f(%n: none) "None" {
  spirv.Switch %n : none, [default: ^end, 4: ^end]
^end:
  spirv.Unreachable
}

// -----

func.func @f() {
  %one = spirv.Constant 1.0 : f32
  spirv.Variable init(%one) : index<f32, Function>
  return
}

// -----

spirv.Variable {aliased_pointer} : tensor<2xf32><!spirv.ptr<f32, PhysicalStorageBuffer>, Function>

// -----

func.func @f(%v: vector<2xf32>) {
  spirv.GL.FrexpStruct %v : vector<2xf32> -> !spirv.struct<(vector<2xf32>, vector<2xi64>)>
  return
}

// -----

func.func @f(%arg68: i32) {
  %46 = "spirv.SMulExtended"(%arg68, %arg68) : (i32, i32) -> !spirv.struct<(i32)>
  return
}

// -----

func.func @f(%ps: vector<2xi1>, %v: f32) {
  spirv.Select %ps, %v, %v : vector<2xi1>, f32
  return
}

// -----

func.func @f(%n: i32) {
  spirv.SDot %n, %n : i32 -> i32
  return
}

// -----

func.func @f(%n: i16) {
  spirv.SDot %n, %n, <PackedVectorFormat4x8Bit> : i16 -> i32
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>) {
  spirv.SConvert %a : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA> to i32
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>) {
  spirv.SConvert %a : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA> to !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>) {
  spirv.SConvert %a : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA> to !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%v: i64) {
  spirv.Bitcast %v : i64 to i64
  return
}

// -----

func.func @f(%v: !spirv.ptr<!spirv.struct<(f32, i32)>, Function>) {
  spirv.Bitcast %v : !spirv.ptr<!spirv.struct<(f32, i32)>, Function> to i64
  return
}

// -----

spirv.module Physical64 OpenCL {
  spirv.func @main(%p: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}, %n: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) -> i64 "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %at = spirv.ConvertPtrToU %p : !spirv.ptr<f32, PhysicalStorageBuffer> to ui8
    spirv.ReturnValue %at : i64
  }
  spirv.EntryPoint "Kernel" @main
}

// -----

spirv.module Logical OpenCL {
  spirv.func @main(%p: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}, %n: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) -> i64 "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %at = spirv.ConvertPtrToU %p : !spirv.ptr<f32, PhysicalStorageBuffer> to i64
    spirv.ReturnValue %at : i64
  }
  spirv.EntryPoint "Kernel" @main
}

// -----

func.func @f(%p: !spirv.ptr<f32, Function>) {
  spirv.PtrCastToGeneric %p : !spirv.ptr<f32, Function> to !spirv.ptr<f32, AtomicCounter>
  return
}

// -----

func.func @f(%p: !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=4> [0], f32 [8])>, Uniform>) {
  spirv.PtrCastToGeneric %p : !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=4> [0], f32 [8])>, Uniform> to !spirv.ptr<f32, Generic>
  return
}

// -----

func.func @f() {
  "spirv.Constant"() <{value = [1 : i32]}> : () -> (none)
  return
}

// -----

func.func @f() {
  "spirv.Constant"() <{value = "a"}> : () -> i32
  return
}

// -----

func.func @f() {
  "spirv.Constant"() <{value = dense<1> : tensor<4xi32>}> : () -> (f32)
  return
}

// -----

func.func @f() {
  spirv.EXT.ConstantCompositeReplicate [0] : vector<2xi32>
  return
}

// -----

func.func @f(%v: f32, %x: f32) {
  spirv.CompositeConstruct %v, %x : (f32, f32) -> vector<3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  spirv.CompositeConstruct %x : (f32) -> !spirv.struct<(f32, i32)>
  return
}

// -----

spirv.SpecConstantComposite @size (@width, @width) : vector<3xi32>

// -----

func.func @f(%x: f32, %m: !spirv.matrix<3 x vector<2xf32>>) {
  spirv.CompositeInsert %x, %m[1 : i32] : f32 into !spirv.matrix<3 x vector<2xf32>>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %v3: vector<3xf32>) {
  spirv.VectorShuffle [4 : i32] %v, %v3 : vector<2xf32>, vector<3xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>, %v3: vector<3xf32>) {
  spirv.VectorShuffle [0 : i32, -2 : i32] %v, %v3 : vector<2xf32>, vector<3xf32> -> vector<2xf32>
  return
}

// -----

spirv.SpecConstant @width spec_id(-1) = 16 : i32
spirv.SpecConstantComposite @size (@width, @width) : vector<2xi32>

// -----

spirv.SpecConstant @odd = 1 : i7

// -----

spirv.SpecConstant @width = 16 : i32
func.func @f() {
  %w = spirv.mlir.referenceof @width {spec_const = @f} : i32
  spirv.SpecConstantOperation wraps "spirv.IAdd"(%w, %w) : (i32, i32) -> i32
  return
}

// -----

spirv.SpecConstant @width spec_id(0) = 16 : i32
spirv.SpecConstantComposite @size (@width, @width) : tensor<2xi32>

// -----

spirv.SpecConstant @width spec_id(0) = 16 : i32
spirv.SpecConstantComposite @size (@width, @width) : !spirv.rtarray<i32>

// -----

"spirv.SpecConstant"() <{default_value = 16 : i32, sym_name = "width"}> {spec_id = 0 : i64} : () -> ()
func.func @f() {
  %26 = "spirv.mlir.referenceof"() <{spec_const = @width}> : () -> i32
  %27 = "spirv.SpecConstantOperation"() ({
    "spirv.mlir.yield"(%28) : (i32) -> ()
  }) : () -> i32
  return
}

// -----

spirv.SpecConstant @width spec_id(0) = 16 : i32
func.func @f() {
  %w = spirv.mlir.referenceof @width : i32
  spirv.SpecConstantOperation wraps "spirv.IAdd*"(%w, %w) : (i32, i32) -> i32
  return
}

// -----

func.func @f() {
  spirv.SpecConstantOperation wraps "spirv.IAdd"(%w, %w) : (i32, i32) -> i32
  return
}

// -----

func.func @f(%arg47: i1) {
  "spirv.mlir.loop"() <{loop_control = #spirv.loop_control<None>}> ({
    "spirv.Branch"()[^bb1] : () -> ()
  ^bb1: // 2 preds: ^bb0, ^bb3
    "spirv.Branch"()[^bb2] : () -> ()
  ^bb2: // pred: ^bb1
    "spirv.BranchConditional"(%arg47)[^bb3, ^bb4] <{branch_weights = [], operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^bb3: // pred: ^bb2
    "spirv.Branch"()[^bb1] : () -> ()
  ^bb4: // pred: ^bb2
    "spirv.mlir.merge"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @f(%go: i1) {
  spirv.mlir.selection {
    spirv.BranchConditional %go [0, 0], ^done, ^done
  ^done:
    spirv.mlir.merge
  }
  return
}

// -----

spirv.func @f() "None" {
  spirv.Unreachable
}

// -----

func.func @f(%go: i1) {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^body
  ^body:
    spirv.BranchConditional %go, ^again, ^done
  ^again:
    spirv.Branch ^header
  ^done:
    spirv.CopyMemory
  }
  return
}

// -----

func.func @f() {
  spirv.mlir.selection {
    spirv.mlir.merge
  ^done:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f() {
  spirv.mlir.loop {
    spirv.Branch ^done
  ^done:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f(%go: i1) {
  spirv.mlir.loop {
  spirv.Constant 1 : i32
  spirv.Branch ^header
^header:
  spirv.Branch ^body
^body:
  spirv.BranchConditional %go, ^again, ^done
^again:
  spirv.Branch ^header
^done:
  spirv.mlir.merge
}
return
}

// -----

func.func @f(%go: i1) {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^body
  ^body:
    spirv.BranchConditional %go, ^again, ^done
  ^again:
    spirv.Branch ^done
  ^done:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f(%go: i1) {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^body
  ^body:
    spirv.BranchConditional %go, ^again, ^header
  ^again:
    spirv.Branch ^header
  ^done:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f(%x: f32) {
  %one = spirv.Constant 1 : i32
  spirv.GroupNonUniformBroadcast <QueueFamily> %x, %one : f32, i32
  return
}

// -----

func.func @f(%go: i1) {
  spirv.GroupNonUniformAll <Workgroup> %go : i1
  return
}

// -----

func.func @f(%x: f32, %n: si32) {
  spirv.GroupNonUniformShuffle <Workgroup> %x, %n : f32, si32
  return
}

// -----

func.func @f(%x: f32, %ids: vector<4xi32>) {
  spirv.GroupBroadcast <Workgroup> %x, %ids : f32, vector<4xi32>
  return
}

// -----

func.func @f(%x: f32) {
  spirv.GroupNonUniformBroadcast <Subgroup> %x, %one : f32, i32
  return
}

// -----

func.func @f(%x: f32) {
  spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %x cluster_size(%four) : f32, i32 -> f32
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>) {
  spirv.ImageSampleExplicitLod %sampled, %v ["None"] : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%texture: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, %ids: vector<2xi32>) {
  spirv.ImageFetch %texture, %ids : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, vector<2xi32> -> vector<4xf32>
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>) {
  spirv.ImageSampleExplicitLod %sampled, %v ["Grad"], %v, %v : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, MultiSampled, NeedSampler, Rgba8>>, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>) {
  spirv.ImageSampleExplicitLod %sampled, %v ["Lod|Grad"], %v, %v : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>, %x: f32) {
  spirv.ImageSampleImplicitLod %sampled, %v ["Lod"], %x : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: i32) {
  spirv.ImageSampleExplicitLod %sampled, %v ["Grad"], %v, %v : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, i32, i32, i32 -> vector<4xf32>
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>, %x: i1) {
  spirv.ImageSampleImplicitLod %sampled, %v ["Bias"], %x : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, i1 -> vector<4xf32>
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>, %x: f32) {
  spirv.ImageSampleImplicitLod %sampled, %v ["None"], %x : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%m: !spirv.matrix<3 x vector<2xf32>>, %v3: vector<2xf32>) {
  spirv.MatrixTimesVector %m, %v3 : !spirv.matrix<3 x vector<2xf32>>, vector<2xf32> -> vector<2xf32>
  return
}

// -----

func.func @f(%m: !spirv.matrix<3 x vector<2xf32>>, %v3: vector<3xf32>) {
  spirv.MatrixTimesVector %m, %v3 : !spirv.matrix<3 x vector<2xf32>>, vector<3xf32> -> vector<3xf32>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, %b: !spirv.coopmatrix<8x4xi8, Subgroup, MatrixB>, %c: !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>) {
  spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <ASigned> : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixB>, !spirv.coopmatrix<8x4xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>, %b: !spirv.coopmatrix<8x4xi8, Device, MatrixB>, %c: !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>) {
  spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <ASigned> : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>, !spirv.coopmatrix<8x4xi8, Device, MatrixB> -> !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>, %b: !spirv.coopmatrix<8x4xi8, Subgroup, MatrixB>, %c: !spirv.coopmatrix<4x4xf64, Subgroup, MatrixAcc>) {
  spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <ASigned> : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>, !spirv.coopmatrix<8x4xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<4x4xf64, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%n: i32, %payload: !spirv.ptr<i32, PushConstant>) {
  spirv.EXT.EmitMeshTasks %n, %n, %n, %payload : i32, i32, i32, !spirv.ptr<i32, PushConstant>
}

// -----

%one = spirv.Constant 1.0 : f32
spirv.Variable init(%one) : !spirv.ptr<f32, PhysicalStorageBuffer>

// -----

%one = spirv.Constant 1.0 : f32
spirv.Variable init(%c) : !spirv.ptr<f32, Function>

// -----

func.func @f() {
  spirv.Variable bind(1, 2) : !spirv.ptr<f32, Function>
  return
}

// -----

spirv.Variable {} : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>

// -----

func.func @f(%laid: !spirv.ptr<f32, Function>) {
  %one = spirv.Constant 1 : i32
  spirv.AccessChain %laid[%one] : !spirv.ptr<f32, Function>, i32 -> !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @f(%laid: !spirv.ptr<!spirv.struct<(f32 [8])>, Uniform>) {
  %one = spirv.Constant 1 : i32
  spirv.AccessChain %laid[%one] : !spirv.ptr<!spirv.struct<(f32 [8])>, Uniform>, i32 -> !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @f(%p: !spirv.ptr<f32, Function>, %q: !spirv.ptr<f32, Function>) {
  spirv.CopyMemory "Function" %p, "Function" %q ["Aligned", 4] {source_alignment = 2 : i32} : f32
  return
}

// -----

func.func @f(%counter: !spirv.ptr<!spirv.struct<(i32)>, Workgroup>, %n: i32) {
  spirv.KHR.CooperativeMatrixLoad %counter, %n, <RowMajor>, <Volatile> : !spirv.ptr<!spirv.struct<(i32)>, Workgroup>, i32 -> !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%counter: !spirv.ptr<i32, Workgroup>, %n: i32) {
  spirv.KHR.CooperativeMatrixLoad %counter, %n, <RowMajor>, <MakePointerAvailable> : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>
  return
}

// -----

spirv.Constant [1 : i7] : !spirv.array<1 x i32>

// -----

spirv.mlir.selection {
^done:
  spirv.mlir.merge
}

// -----

func.func @f() {
  spirv.ARM.GraphConstant {graph_constant_id = 1 : i32} : !spirv.arm.tensor<2xi8>
  return
}

// -----

spirv.module Physical64 OpenCL {
  spirv.func @main(%p: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}, %n: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) -> i64 "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    "arith.constant"() {value = 0} : () -> i64
    %at = spirv.ConvertPtrToU %p : !spirv.ptr<f32, PhysicalStorageBuffer> to i64
    spirv.ReturnValue %at : i64
  }
  spirv.EntryPoint "Kernel" @main
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None"
}

// -----

spirv.module Physical64 OpenCL {
  spirv.func @main(%p: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}, %n: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) -> i64 "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %at = spirv.ConvertPtrToU %p : !spirv.ptr<f32, PhysicalStorageBuffer> to i64
    spirv.ReturnValue %at : i64
  }
  spirv.EntryPoint "Kernel" @main
  spirv.EntryPoint "Kernel" @main
}

// -----

spirv.func @f() -> (i32, i32) "None"

// -----

spirv.module Physical64 OpenCL {
  spirv.func @main(%p: !spirv.ptr<f32, PhysicalStorageBuffer>, %n: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) -> i64 "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %at = spirv.ConvertPtrToU %p : !spirv.ptr<f32, PhysicalStorageBuffer> to i64
    spirv.ReturnValue %at : i64
  }
  spirv.EntryPoint "Kernel" @main
}

// -----

spirv.ARM.Graph @graph() {
  spirv.ARM.GraphOutputs
}

// -----

spirv.ARM.Graph @graph(%t: !spirv.arm.tensor<2xi8>) -> tensor<*xf32><2xi8> {
  spirv.ARM.GraphOutputs %t : !spirv.arm.tensor<2xi8>
}
spirv.ARM.GraphEntryPoint @graph

// -----

func.func private @f(i32 {spirv.decoration = 1})

// -----

module attributes {spirv.target_env = 1} {}

// -----

module attributes {spirv.note} {}

// -----

func.func private @f() -> (i32 {spirv.decoration = #spirv.decoration<Aliased>})

// -----

spirv.module Physical64 OpenCL {
  spirv.func @main(%p: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}, %n: none {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) -> i64 "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %at = spirv.ConvertPtrToU %p : !spirv.ptr<f32, PhysicalStorageBuffer> to i64
    spirv.ReturnValue %at : i64
  }
  spirv.EntryPoint "Kernel" @main
}

// -----

func.func @f(%laid: !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=0> [0])>, Uniform>) {
  %one = spirv.Constant 1 : i32
  spirv.AccessChain %laid[%one] : !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=0> [0])>, Uniform>, i32 -> !spirv.ptr<f32, Uniform>
  return
}

// -----

func.func @f(%m: !spirv.matrix<3 x vector<2xf32>>) {
  spirv.Transpose %m : !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<1 x vector<3xf32>>
  return
}

// -----

func.func @f(%sampled: !spirv.sampled_image<!spirv.image<f32, SubpassData, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>, %x: f32) {
  spirv.ImageDrefGather %sampled, %v, %x : !spirv.sampled_image<!spirv.image<f32, SubpassData, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>) {
  spirv.SConvert %a : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA> to !spirv.coopmatrix<i32, Subgroup, MatrixA>
  return
}

// -----

spirv.ARM.Graph @graph(%t: !spirv.arm.tensor<i8>) -> !spirv.arm.tensor<i8> {
  spirv.ARM.GraphOutputs %t : !spirv.arm.tensor<i8>
}
spirv.ARM.GraphEntryPoint @graph

// -----

func.func private @f(!spirv.arm.tensor<2x?xi8>)

// -----

func.func @f() {
  spirv.SpecConstantOperation wraps "spirv.Return"() : () -> ()
  return
}

// -----

func.func @f(%n: i32) {
  spirv.ISubBorrow %n, %n : i1<(i32, i32)>
  return
}
