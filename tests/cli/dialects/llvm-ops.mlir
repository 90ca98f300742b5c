// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `llvm-errors.mlir`, and every op with a syntax of its own.

llvm.func @log(!llvm.ptr, ...) -> i32
llvm.func @find() -> !llvm.ptr {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.return %null : !llvm.ptr
}
llvm.mlir.global common @count(0 : i32) {addr_space = 1 : i32, alignment = 4} : i32

func.func @f0(%x: f32, %s: !llvm.struct<(i32, array<2 x f32>)>, %sv: vector<[4]xf32>, %v: vector<4xf32>) {
  llvm.insertvalue %x, %s[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
  llvm.shufflevector %sv, %sv [0, 0] : vector<[4]xf32>
  llvm.intr.vector.insert %v, %sv[0] : vector<4xf32> into vector<[4]xf32>
  return
}

func.func @f1(%v: vector<4xf32>, %x: f32) {
  "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<8xf32>
  llvm.intr.sincos(%x) : (f32) -> !llvm.struct<(f32, f32)>
  return
}

func.func @f2(%x: f32, %p: !llvm.ptr, %n: i32) {
  llvm.fcmp "olt" %x, %x : f32
  %yes = llvm.mlir.constant(true) : i1
  llvm.intr.assume %yes ["align"(%p, %n : !llvm.ptr, i32)] : i1
  llvm.call @log(%p, %n) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  return
}

func.func @f3(%p: !llvm.ptr, %n: i32) {
  llvm.call %p(%n) : !llvm.ptr, (i32) -> ()
  llvm.call_intrinsic "llvm.trap"() : () -> ()
  llvm.mlir.zero : !llvm.target<"spirv.Event">
  llvm.mlir.constant("hi") : !llvm.array<2 x i8>
  llvm.mlir.constant(1 : i32) : i32
  llvm.mlir.constant(1.0 : f32) : f32
  llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<2xi32>
  llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, f32)>
  llvm.mlir.constant([[1 : i32], #llvm.zero]) : !llvm.array<2 x struct<(i32)>>
  return
}

func.func @f4(%n: i32, %p: !llvm.ptr, %x: f32, %ps: vector<4x!llvm.ptr>, %mask: vector<4xi1>) {
  llvm.alloca %n x !llvm.target<"spirv.Event"> : (i32) -> !llvm.ptr
  llvm.getelementptr inbounds %p[%n, 1, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, array<2 x f32>)>
  llvm.load %p atomic syncscope("agent") acquire {alignment = 4} : !llvm.ptr -> i32
  llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> !llvm.ptr
  llvm.atomicrmw fadd %p, %x monotonic : !llvm.ptr, f32
  llvm.atomicrmw add %p, %n monotonic : !llvm.ptr, i32
  llvm.cmpxchg %p, %n, %n acq_rel monotonic : !llvm.ptr, i32
  llvm.fence acquire
  llvm.intr.masked.gather %ps, %mask {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  llvm.sext %n : i32 to i64
  llvm.bitcast %p : !llvm.ptr to !llvm.ptr
  llvm.inline_asm tail_call_kind = <tail> "nop", "" : () -> ()
  return
}

func.func @f5() {
  llvm.mlir.addressof @count : !llvm.ptr<1>
  llvm.dso_local_equivalent @log : !llvm.ptr
  return
}

llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @find

llvm.mlir.global_ctors ctors = [@find], priorities = [0 : i32], data = [#llvm.zero]

llvm.mlir.global appending @text("hi") : !llvm.array<2 x i8>

llvm.mlir.global @first() : i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.return %one : i32
}

llvm.mlir.alias external @other : i32 {
  %at = llvm.mlir.addressof @log : !llvm.ptr
  llvm.return %at : !llvm.ptr
}

llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]

llvm.func @g6(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) -> (i32 {llvm.signext}) attributes {nvvm.kernel, no_inline, optimize_none, target_features = #llvm.target_features<["+sse"]>} {
  llvm.unreachable
}

func.func private @g7(!llvm.ptr {llvm.nonnull})

llvm.func @g8(%n: i32) {
  llvm.switch %n : i32, ^a [1: ^a] {branch_weights = array<i32: 1, 2>}
^a:
  llvm.blocktag <id = 0>
  llvm.blockaddress <function = @g8, tag = <id = 0>> : !llvm.ptr
  llvm.return
}

llvm.func @g9(%p: !llvm.ptr) attributes {personality = @log} {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.invoke %p() to ^done unwind ^catch : !llvm.ptr, () -> ()
^catch:
  %thrown = llvm.landingpad (catch %null : !llvm.ptr) : i32
  llvm.resume %thrown : i32
^done:
  llvm.return
}

module attributes {toy.scope = #llvm.alias_scope<id = "a", domain = <id = "d">>, toy.type = #llvm.di_composite_type<tag = DW_TAG_structure_type, flags = "Private|FwdDecl">} {}

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:16-ni:7-Fi8-A5-S128"} {}
