// RUN: check --split-input-file --format short %s

llvm.func @f(!llvm.array<2 x void>)

// -----

llvm.func @f(!llvm.struct<"s", (i8)>, !llvm.struct<"s", (i16)>)

// -----

llvm.func @f(!llvm.struct<"s">)

// -----

llvm.func @f(index)

// -----

llvm.func internal @f()

// -----

llvm.func @f(f32 {llvm.zeroext})

// -----

llvm.func @f() -> (!llvm.ptr {llvm.nest})

// -----

llvm.mlir.global @g("abc") : !llvm.array<2 x i8>

// -----

llvm.mlir.global common @g(1.5 : f32) : f32

// -----

llvm.mlir.global @g() : i8 {
  %0 = llvm.mlir.undef : i16
  llvm.return %0 : i16
}

// -----

llvm.mlir.global @g() {addr_space = 2 : i32} : i8
llvm.func @f() {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}

// -----

llvm.func @g(i8)
llvm.func @f(%i: i32) {
  llvm.call @g(%i) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @g(...)
llvm.func @f() {
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @f() -> i8 {
  llvm.return
}

// -----

llvm.module_flags [#llvm.mlir.module_flag<max, "level", 0.5>]

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(1.0 : f64) : f32
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(dense<1> : vector<3xi8>) : !llvm.array<2 x array<2 x i8>>
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant([1 : i8, 2 : i8]) : !llvm.struct<(i8, f32)>
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i8, f32)>) {
  %0 = llvm.extractvalue %s[2] : !llvm.struct<(i8, f32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p atomic seq_cst : !llvm.ptr -> i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %x: f32) {
  %0 = llvm.atomicrmw umax %p, %x monotonic : !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f() {
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  %0 = llvm.zext %i : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%v: vector<[2]xi8>) {
  %0 = llvm.shufflevector %v, %v [1, 0] : vector<[2]xi8>
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----

llvm.func @f() {
  llvm.call_intrinsic "sqrt"() : () -> ()
  llvm.return
}

// -----

// One case for each further rule.
llvm.func @f(%n: i32) {
  llvm.switch %n : f16, ^a [1: ^a]
^a:
  llvm.blocktag <id = 0>
  llvm.blockaddress <function = @f, tag = <id = 0>> : !llvm.ptr
  llvm.return
}

// -----

func.func private @f(!llvm.ptr {no_inline, llvm.nonnull})

// -----

func.func @f(%v: vector<4xf32>, %sv: vector<[8192]xf32>) {
  llvm.intr.vector.insert %v, %sv[0] : vector<4xf32> into vector<[8192]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  "llvm.intr.vector.interleave2"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<7xf32>
  return
}

// -----

func.func @f(%x: f32) {
  llvm.intr.sincos(%x) : (f32) -> f32<(f32, f32)>
  return
}

// -----

func.func @f(%x: f32, %s: !llvm.ptr) {
  llvm.insertvalue %x, %s[1, 0] : !llvm.ptr
  return
}

// -----

func.func @f(%s: !llvm.struct<(i32, array<2 x f32>)>) {
  "llvm.extractvalue"(%s) <{position = array<i64: 0>}> : (!llvm.struct<(i32, array<2 x f32>)>) -> f32
  return
}

// -----

func.func @f(%sv: i32) {
  llvm.shufflevector %sv, %sv [0, 0] : i32
  return
}

// -----

module attributes {toy.scope = #llvm.alias_scope<id = 1, domain = <id = "d">>, toy.type = #llvm.di_composite_type<tag = DW_TAG_structure_type, flags = "Private|FwdDecl">} {}

// -----

llvm.func @f(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) -> (i32 {llvm.signext}) attributes {nvvm.kernel, no_inline, optimize_none, target_features = #llvm.target_features<["a"]>} {
  llvm.unreachable
}

// -----

llvm.func @f(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) -> (i32 {llvm.signext}) attributes {nvvm.kernel, no_inline, optimize_none, target_features = #llvm.target_features<["+sse,+avx"]>} {
  llvm.unreachable
}

// -----

func.func @f() {
  llvm.call_intrinsic "llvm.trap"() {op_bundle_tags = [{}, {}]} : () -> ()
  return
}

// -----

func.func @f() {
  "llvm.call_intrinsic"() <{intrin = "llvm.trap", op_bundle_sizes = array<i32>, op_bundle_tags = ["cold"], operandSegmentSizes = array<i32: 0, 0>}> : () -> ()
  return
}

// -----

llvm.func @log(!llvm.ptr, ...) -> i32
func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.call @log(%p, %n) vararg(!llvm.func<i32 (ptr, i32)>) : (!llvm.ptr, i32) -> i32
  return
}

// -----

func.func @f(%p: vector<4xi1>, %n: i32) {
  llvm.call %p(%n) : vector<4xi1>, (i32) -> ()
  return
}

// -----

func.func @f(%arg18: !llvm.ptr, %arg19: i32) {
  "llvm.call"(%arg18, %arg19) <{callee = @f, CConv = #llvm.cconv<ccc>, TailCallKind = #llvm.tailcallkind<none>, fastmathFlags = #llvm.fastmath<none>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 2, 0>}> : (!llvm.ptr, i32) -> ()
  return
}

// -----

#scope = #llvm.di_subprogram<name = "f">
llvm.func @f() {
  llvm.call @f() : () -> () loc(unknown)
  llvm.return
} loc(fused<#scope>[unknown])

// -----

llvm.func @log(!llvm.ptr, ...) -> i32
llvm.func @f(%p: !llvm.ptr) attributes {personality = @log} {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.invoke %p() to ^done unwind ^catch : !llvm.ptr, () -> ()
^catch:
  llvm.resume %thrown : i32
^done:
  llvm.return
}

// -----

func.func @f() {
  llvm.mlir.zero : !llvm.target<"x">
  return
}

// -----

llvm.mlir.constant("a") : !llvm.array<2 x i8>

// -----

func.func @f() {
  llvm.mlir.constant(0 : i32) : !llvm.target<"spirv.Event">
  return
}

// -----

llvm.mlir.constant(0) : !llvm.array<2 x struct<(i32)>>

// -----

func.func @f() {
  llvm.mlir.constant("a") {value} : !llvm.array<2 x i8>
  return
}

// -----

func.func @f() {
  llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<[2]xi32>
  return
}

// -----

func.func @f() {
  "llvm.mlir.constant"() <{value = dense<[1, 2]> : vector<2xi32>}> : () -> (!llvm.ptr)
  return
}

// -----

func.func @f() {
  "llvm.mlir.constant"() <{value = dense<[1, 2]> : vector<2xi32>}> : () -> (vector<2xf4E2M1FN>)
  return
}

// -----

func.func @f() {
  llvm.mlir.constant([2.0 : f32]) : !llvm.struct<(i32, f32)>
  return
}

// -----

func.func @f() {
  llvm.mlir.constant([1 : i32, 2.0 : f32]) : !llvm.struct<(i32, ptr)>
  return
}

// -----

func.func @f() {
  llvm.mlir.constant([1 : i32, 2.0 : f32]) : i64<(i32, f32)>
  return
}

// -----

func.func @f() {
  llvm.mlir.constant("hi") {value = []} : !llvm.array<2 x i8>
  return
}

// -----

func.func @f() {
  llvm.mlir.constant([[1 : i32], #llvm.zero]) : !llvm.array<2 x i32>
  return
}

// -----

func.func @f() {
  %19 = "llvm.mlir.constant"() <{value = [[1 : i32], i32]}> : () -> !llvm.array<2 x struct<(i32)>>
  return
}

// -----

llvm.func @f(%n: i32) {
  "llvm.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  llvm.return
}

// -----

llvm.func @f(%n: i32) {
  "llvm.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  llvm.return
}

// -----

"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<i32 (ptr, ...)>, linkage = #llvm.linkage<external>, sym_name = "log", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
}) : () -> ()
"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (ptr)>, linkage = #llvm.linkage<external>, personality = @log, sym_name = "f", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
^bb0(%arg0: !llvm.ptr):
  %0 = "llvm.mlir.zero"() : () -> !llvm.ptr
  "llvm.invoke"(%arg0)[^bb2, ^bb1] <{CConv = #llvm.cconv<ccc>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (!llvm.ptr) -> ()
^bb1: // pred: ^bb0
  %1 = "llvm.landingpad"() : () -> i32
  "llvm.resume"(%1) : (i32) -> ()
^bb2: // pred: ^bb0
  "llvm.return"() : () -> ()
}) : () -> ()

// -----

"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<i32 (ptr, ...)>, linkage = #llvm.linkage<external>, sym_name = "log", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
}) : () -> ()
"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (ptr)>, linkage = #llvm.linkage<external>, personality = @log, sym_name = "f", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
^bb0(%arg0: !llvm.ptr):
  "llvm.invoke"(%arg0)[^bb2, ^bb1] <{CConv = #llvm.cconv<ccc>, op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (!llvm.ptr) -> ()
^bb1: // pred: ^bb0
  %1 = "llvm.landingpad"(%0) : (!llvm.ptr) -> i32
  "llvm.resume"(%1) : (i32) -> ()
^bb2: // pred: ^bb0
  "llvm.return"() : () -> ()
}) : () -> ()

// -----

llvm.func @f(%n: i32) {
  llvm.switch %n : i32, ^a [1: ^a] {branch_weights = array<i32: 1, 2>}
^a:
  llvm.blocktag <id = -1>
  llvm.blockaddress <function = @f, tag = <id = 0>> : !llvm.ptr
  llvm.fcmp
}

// -----

module attributes {llvm.data_layout = 1} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:16-i64:64:128-a:0:64-n8:16-ni:7-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:128:64-a:0:64-n8:16-ni:7-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:24-a:0:64-n8:16-ni:7-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:64:128-a8:0-n8:16-ni:7-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:0-ni:7-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:16-ni:0-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:16-ni:7-Fi8-A16777216-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:16-ni:7-Fi8-A5-Z"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:16-ni:7-Fx8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-p1:32:32:64:64-i8:8-i64:64:128-a:0:64-n8:16-ni:7-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:e-pu0:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:16-ni:7-Fi8-A5-S128"} {}

// -----

module attributes {llvm.data_layout = "e-m:q-p1:32:32:64:16-i8:8-i64:64:128-a:0:64-n8:16-ni:7-Fi8-A5-S128"} {}

// -----

llvm.func common @f()

// -----

llvm.func @f(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) -> (i32 {llvm.signext}) attributes {nvvm.kernel, no_inline, always_inline, target_features = #llvm.target_features<["+sse"]>} {
  llvm.unreachable
}

// -----

llvm.func @f(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) -> (i32 {llvm.signext}) attributes {nvvm.kernel, optimize_none, target_features = #llvm.target_features<["+sse"]>} {
  llvm.unreachable
}

// -----

"llvm.func"() <{sym_name = "f", function_type = !llvm.func<void (index)>}> ({
^bb0(%i: index):
  llvm.return
}) : () -> ()

// -----

llvm.func @f() {
  llvm.blocktag <id = 0>
  llvm.blocktag <id = 0>
  llvm.return
}

// -----

llvm.func @log(!llvm.ptr, ...) -> i32
llvm.func @f(%p: !llvm.ptr) attributes {personality = @log} {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.invoke %p() to ^done unwind ^catch : !llvm.ptr, () -> ()
^catch:
  %thrown = llvm.landingpad (catch %null : !llvm.ptr) : i32
  llvm.resume %thrown : i8
^done:
  llvm.return
}

// -----

func.func @f() {
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 8 : i32>]
  return
}

// -----

llvm.module_flags [1]

// -----

llvm.comdat @groups {
  llvm.return
}

// -----

llvm.mlir.global @g(1 : i32)

// -----

func.func @f() {
  llvm.mlir.constant(dense<[1, 2]> : vector<2xcomplex<f32>>) : vector<2xi32>
  return
}

// -----

llvm.mlir.global appending @text("hi") : index<2 x i8>

// -----

llvm.mlir.global @g(0 : i32) : !llvm.target<"spirv.Event">

// -----

llvm.mlir.global appending @count(0 : i32) {addr_space = 1 : i32, alignment = 4} : i32
func.func @f() {
  llvm.mlir.addressof @count : !llvm.ptr<1>
  return
}

// -----

llvm.mlir.global common @count(0 : i32) {addr_space = 1 : i32, alignment = 0} : i32
func.func @f() {
  llvm.mlir.addressof @count : !llvm.ptr<1>
  return
}

// -----

"llvm.mlir.global"() <{addr_space = 0 : i32, global_type = i32, linkage = #llvm.linkage<external>, sym_name = "first", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  %4 = "llvm.mlir.constant"() <{value = 1 : i32}> : () -> i32
  "llvm.return"() : () -> ()
}) : () -> ()

// -----

llvm.mlir.global @first() {value = 1.0} : i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.return %one : i32
}

// -----

llvm.mlir.alias external @a : i32 {
  %zero = llvm.mlir.zero : i32
  llvm.return %zero : i32
}

// -----

llvm.mlir.global @first() : i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.fence acquire
  llvm.return %one : i32
}

// -----

llvm.func @log(!llvm.ptr, ...) -> i32
llvm.mlir.alias appending @other : i32 {
  %at = llvm.mlir.addressof @log : !llvm.ptr
  llvm.return %at : !llvm.ptr
}

// -----

"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<ptr ()>, linkage = #llvm.linkage<external>, sym_name = "find", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
}) : () -> ()
"llvm.mlir.ifunc"() <{address_space = 0 : i32, i_func_type = !llvm.func<void ()>, linkage = #llvm.linkage<external>, resolver = @find, resolver_type = !llvm.ptr, sym_name = "chosen", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> : () -> ()

// -----

llvm.func @find() -> i32 {
  %null = llvm.mlir.zero : i32
  llvm.return %null : i32
}
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @find

// -----

llvm.func @find() -> !llvm.ptr {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.return %null : !llvm.ptr
}
llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, i32 @find

// -----

llvm.mlir.global common @count(0 : i32) {addr_space = 1 : i32, alignment = 4} : i32
func.func @f() {
  llvm.mlir.addressof @count {global_name = @f} : !llvm.ptr<1>
  return
}

// -----

func.func @f() {
  llvm.dso_local_equivalent @f : !llvm.ptr
  return
}

// -----

llvm.func extern_weak @log(!llvm.ptr, ...) -> i32
func.func @f() {
  llvm.dso_local_equivalent @log : !llvm.ptr
  return
}

// -----

llvm.mlir.global_ctors ctors = [], priorities = [0 : i32], data = [#llvm.zero]

// -----

llvm.func @find() -> !llvm.ptr {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.return %null : !llvm.ptr
}
llvm.mlir.global_ctors ctors = [@find], priorities = [0 : i32], data = [1]

// -----

func.func @f() {
  llvm.mlir.global_ctors ctors = [@f], priorities = [0 : i32], data = [#llvm.zero]
  return
}

// -----

func.func @f(%n: i32) {
  llvm.alloca %n x !llvm.target<"toy"> : (i32) -> !llvm.ptr
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  llvm.load %p dereferenceable<bytes = 4> : !llvm.ptr -> i32
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.getelementptr inbounds %p[%n, 1, 0] {rawConstantIndices = array<i32: 0>} : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, array<2 x f32>)>
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.getelementptr inbounds_flag %p[%n, 1, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, array<2 x f32>)>
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.getelementptr inbounds %p[%n, 2, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, array<2 x f32>)>
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.getelementptr inbounds %p[%n, 1, 0] : (!llvm.ptr, i32) -> !llvm.ptr, none<(i32, array<2 x f32>)>
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i1) {
  llvm.cmpxchg %p, %n, %n acq_rel monotonic : !llvm.ptr, i1
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  "llvm.load"(%p) <{syncscope = "agent"}> : (!llvm.ptr) -> i32
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  llvm.load %p atomic syncscope("agent") acq_rel {alignment = 4} : !llvm.ptr -> i32
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.atomicrmw fadd %p, %n monotonic : !llvm.ptr, i32
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.cmpxchg %p, %n, %n acq_rel unordered : !llvm.ptr, i32
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.cmpxchg %p, %n, %n unordered monotonic : !llvm.ptr, i32
  return
}

// -----

func.func @f(%p: !llvm.ptr, %n: i32) {
  llvm.cmpxchg %p, %n, %n acq_rel release : !llvm.ptr, i32
  return
}

// -----

func.func @f(%ps: vector<8x!llvm.ptr>, %mask: vector<4xi1>) {
  llvm.intr.masked.gather %ps, %mask {alignment = 4 : i32} : (vector<8x!llvm.ptr>, vector<4xi1>) -> vector<4xf32>
  return
}

// -----

llvm.func @f(%p: !llvm.ptr {llvm.byval, nvvm.grid_constant}) -> (i32 {llvm.signext}) attributes {nvvm.kernel, no_inline, optimize_none, target_features = #llvm.target_features<["+sse"]>} {
  llvm.unreachable
}

// -----

llvm.func @f(%p: !llvm.ptr {llvm.byval = i32, nvvm.grid_constant}) -> (i32 {llvm.signext}) {nvvm.kernel, no_inline, optimize_none, target_features = #llvm.target_features<["+sse"]>} {
  llvm.unreachable
}

// -----

llvm.func @f(%p: !llvm.ptr {nvvm.grid_constant}) -> (i32 {llvm.signext}) attributes {nvvm.kernel, no_inline, optimize_none, target_features = #llvm.target_features<["+sse"]>} {}

// -----

func.func @f() {
  llvm.inline_asm tail_call_kind = <musttail> "nop", "" : () -> ()
  return
}

// -----

func.func @f(%n: i32) {
  llvm.sext %n : i32 to vector<2xi64>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  llvm.bitcast %p : !llvm.ptr to vector<1x!llvm.ptr>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  llvm.bitcast %p : !llvm.ptr to !llvm.ptr<1>
  return
}

// -----

llvm.func @f(!llvm.struct<opaque>)
