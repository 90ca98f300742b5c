// RUN: print %s
// The valid counterparts of the cases in `spirv-errors.mlir`, and every op with a syntax of its own.

spirv.SpecConstant @width spec_id(0) = 16 : i32
spirv.GlobalVariable @input initializer(@width) : !spirv.ptr<i32, Private>

func.func @f0(%n: i32, %x: f32, %v: vector<2xf32>, %ps: vector<2xi1>, %a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>, %p: !spirv.ptr<f32, Function>) {
  spirv.ISubBorrow %n, %n : !spirv.struct<(i32, i32)>
  spirv.SMulExtended %n, %n : !spirv.struct<(i32, i32)>
  spirv.UMulExtended %n, %n : !spirv.struct<(i32, i32)>
  spirv.GL.SClamp %n, %n, %n : i32
  spirv.GL.UClamp %n, %n, %n : i32
  spirv.GL.Fma %x, %x, %x : f32
  spirv.GL.FrexpStruct %v : vector<2xf32> -> !spirv.struct<(vector<2xf32>, vector<2xi32>)>
  spirv.Select %ps, %v, %v : vector<2xi1>, vector<2xf32>
  spirv.SDot %n, %n, <PackedVectorFormat4x8Bit> : i32 -> i32
  spirv.SConvert %a : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA> to !spirv.coopmatrix<4x8xi32, Subgroup, MatrixA>
  spirv.Bitcast %v : vector<2xf32> to i64
  spirv.PtrCastToGeneric %p : !spirv.ptr<f32, Function> to !spirv.ptr<f32, Generic>
  return
}

func.func @f1(%v: vector<2xf32>, %x: f32, %n: i32, %m: !spirv.matrix<3 x vector<2xf32>>, %v3: vector<3xf32>, %go: i1) {
  spirv.Constant dense<1> : tensor<4xi32> : !spirv.array<4 x i32>
  spirv.Constant [1 : i32] : !spirv.array<1 x i32>
  spirv.EXT.ConstantCompositeReplicate [1 : i32] : vector<2xi32>
  spirv.CompositeConstruct %v, %x : (vector<2xf32>, f32) -> vector<3xf32>
  spirv.CompositeConstruct %x, %n : (f32, i32) -> !spirv.struct<(f32, i32)>
  spirv.CompositeInsert %x, %m[2 : i32, 1 : i32] : f32 into !spirv.matrix<3 x vector<2xf32>>
  spirv.VectorShuffle [0 : i32, 4 : i32] %v, %v3 : vector<2xf32>, vector<3xf32> -> vector<2xf32>
  %w = spirv.mlir.referenceof @width : i32
  spirv.SpecConstantOperation wraps "spirv.IAdd"(%w, %w) : (i32, i32) -> i32
  spirv.mlir.selection {
    spirv.BranchConditional %go [1, 0], ^done, ^done
  ^done:
    spirv.mlir.merge
  }
  spirv.mlir.loop {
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
  spirv.GroupNonUniformAll <Subgroup> %go : i1
  spirv.GroupNonUniformShuffle <Workgroup> %x, %n : f32, i32
  return
}

func.func @f2(%x: f32, %ids: vector<2xi32>, %sampled: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, %v: vector<2xf32>, %v3: vector<3xf32>, %texture: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>) {
  spirv.GroupBroadcast <Workgroup> %x, %ids : f32, vector<2xi32>
  %one = spirv.Constant 1 : i32
  spirv.GroupNonUniformBroadcast <Subgroup> %x, %one : f32, i32
  %four = spirv.Constant 4 : i32
  spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %x cluster_size(%four) : f32, i32 -> f32
  spirv.ImageSampleExplicitLod %sampled, %v ["Grad"], %v, %v : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
  spirv.ImageSampleImplicitLod %sampled, %v ["Bias"], %x : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, f32 -> vector<4xf32>
  spirv.ImageSampleProjDrefImplicitLod %sampled, %v3, %x : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<3xf32>, f32 -> f32
  spirv.ImageDrefGather %sampled, %v, %x : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>, vector<2xf32>, f32 -> vector<4xf32>
  spirv.ImageFetch %texture, %ids : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>, vector<2xi32> -> vector<4xf32>
  return
}

func.func @f3(%image: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, %ids: vector<2xi32>, %v: vector<2xf32>, %m: !spirv.matrix<3 x vector<2xf32>>, %v3: vector<3xf32>) {
  spirv.ImageRead %image, %ids : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, vector<2xi32> -> vector<4xf32>
  spirv.ImageWrite %image, %ids, %v : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>, vector<2xi32>, vector<2xf32>
  spirv.ImageQuerySize %image : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8> -> vector<2xi32>
  spirv.Transpose %m : !spirv.matrix<3 x vector<2xf32>> -> !spirv.matrix<2 x vector<3xf32>>
  spirv.MatrixTimesVector %m, %v3 : !spirv.matrix<3 x vector<2xf32>>, vector<3xf32> -> vector<2xf32>
  return
}

func.func @f4(%a: !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>, %b: !spirv.coopmatrix<8x4xi8, Subgroup, MatrixB>, %c: !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>, %counter: !spirv.ptr<i32, Workgroup>, %n: i32) {
  spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <ASigned> : !spirv.coopmatrix<4x8xi8, Subgroup, MatrixA>, !spirv.coopmatrix<8x4xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>
  spirv.KHR.CooperativeMatrixLoad %counter, %n, <RowMajor>, <Volatile> : !spirv.ptr<i32, Workgroup>, i32 -> !spirv.coopmatrix<4x4xi32, Subgroup, MatrixAcc>
  %one = spirv.Constant 1.0 : f32
  spirv.Variable init(%one) : !spirv.ptr<f32, Function>
  spirv.Variable {aliased_pointer} : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Function>
  spirv.mlir.addressof @input : !spirv.ptr<i32, Private>
  return
}

func.func @f5(%laid: !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=4> [0], f32 [8])>, Uniform>, %p: !spirv.ptr<f32, Function>, %q: !spirv.ptr<f32, Function>, %counter: !spirv.ptr<i32, Workgroup>, %n: i32) {
  %one = spirv.Constant 1 : i32
  spirv.AccessChain %laid[%one] : !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=4> [0], f32 [8])>, Uniform>, i32 -> !spirv.ptr<f32, Uniform>
  spirv.CopyMemory "Function" %p, "Function" %q ["Aligned", 4] : f32
  spirv.INTEL.SubgroupBlockWrite "Workgroup" %counter, %n : i32
  spirv.AtomicIAdd <Device> <Acquire|UniformMemory> %counter, %n : !spirv.ptr<i32, Workgroup>
  return
}

spirv.SpecConstantComposite @size (@width, @width) : vector<2xi32>

func.func @g1(%n: i32, %payload: !spirv.ptr<i32, TaskPayloadWorkgroupEXT>) {
  spirv.EXT.EmitMeshTasks %n, %n, %n, %payload : i32, i32, i32, !spirv.ptr<i32, TaskPayloadWorkgroupEXT>
}

spirv.module Physical64 OpenCL {
  spirv.func @main(%p: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}, %n: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) -> i64 "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %at = spirv.ConvertPtrToU %p : !spirv.ptr<f32, PhysicalStorageBuffer> to i64
    spirv.ReturnValue %at : i64
  }
  spirv.EntryPoint "Kernel" @main
}

spirv.func @g3(%n: i32) "None" {
  spirv.Switch %n : i32, [default: ^end, 4: ^end]
^end:
  spirv.Unreachable
}

spirv.ARM.Graph @graph(%t: !spirv.arm.tensor<2xi8>) -> !spirv.arm.tensor<2xi8> {
  spirv.ARM.GraphOutputs %t : !spirv.arm.tensor<2xi8>
}
spirv.ARM.GraphEntryPoint @graph
