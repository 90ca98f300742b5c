// RUN: print --strict %s
// RUN: print --strict --generic %s | print --lang mlir -

!buffer = !spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>
!node = !spirv.struct<node, (i32, !spirv.ptr<!spirv.struct<node>, StorageBuffer>)>
!picture = !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Rgba8>>

spirv.module @shader Logical GLSL450 requires #spirv.vce<v1.3, [Shader], [SPV_KHR_8bit_storage]> attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, api=Vulkan, AMD:DiscreteGPU:7, #spirv.resource_limits<>>
} {
  spirv.GlobalVariable @input bind(0, 1) : !spirv.ptr<!buffer, StorageBuffer>
  spirv.GlobalVariable @list : !spirv.ptr<!node, StorageBuffer>
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.SpecConstant @width spec_id(3) = 16 : i32
  spirv.SpecConstantComposite @size (@width, @width) : vector<2xi32>

  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %yes = spirv.Constant true
    %base = spirv.mlir.addressof @input : !spirv.ptr<!buffer, StorageBuffer>
    %slot = spirv.AccessChain %base[%zero, %zero] : !spirv.ptr<!buffer, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %slot ["Aligned|Volatile", 4] : f32
    %local = spirv.Variable : !spirv.ptr<f32, Function>
    spirv.Store "Function" %local, %x : f32
    spirv.mlir.loop control(Unroll) {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %yes [9, 1], ^again, ^done
    ^again:
      spirv.Branch ^header
    ^done:
      spirv.mlir.merge
    }
    spirv.Return
  }

  spirv.func @values(%n: i32, %picture: !picture, %at: vector<2xf32>, %m: !spirv.matrix<3 x vector<2xf32>>) -> f32 "Pure" {
    %tile = spirv.Constant dense<1.0> : !spirv.coopmatrix<4x4xf16, Subgroup, MatrixA>
    %row = spirv.Constant dense<[1, 2]> : !spirv.arm.tensor<2xi8>
    %table = spirv.Constant [1 : i32, 2 : i32] : !spirv.array<2 x i32>
    %w = spirv.mlir.referenceof @width : i32
    %twice = spirv.SpecConstantOperation wraps "spirv.IAdd"(%w, %w) : (i32, i32) -> i32
    %sum = spirv.IAddCarry %n, %twice : !spirv.struct<(i32, i32)>
    %corner = spirv.CompositeExtract %m[2 : i32, 1 : i32] : !spirv.matrix<3 x vector<2xf32>>
    %colour = spirv.ImageSampleExplicitLod %picture, %at ["Lod"], %corner : !picture, vector<2xf32>, f32 -> vector<4xf32>
    %clamped = spirv.GL.FClamp %corner, %corner, %corner : f32
    spirv.Switch %n : i32, [default: ^end(%corner : f32), 4: ^end(%clamped : f32)]
  ^end(%result: f32):
    spirv.ReturnValue %result : f32
  }

  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}
