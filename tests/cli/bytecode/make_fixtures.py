"""Writes the binary files here again. It needs jax, flatbuffers, and mlir-opt of LLVM 16, 19 and 22."""

import base64
import gzip
import io
import subprocess
from pathlib import Path

import jax
from jax._src.interpreters import mlir
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

HERE = Path(__file__).parent
CONTEXT = mlir.make_ir_context()
CONTEXT.allow_unregistered_dialects = True

LLVM_16 = """
llvm.func @f(%p: !llvm.ptr<i32>) -> i32 {
  %0 = llvm.load %p : !llvm.ptr<i32>
  llvm.return %0 : i32
}
func.func @g(%n: index, %v: vector<2x[4]xf32>) -> memref<?xf32> {
  %0 = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {}
  return %0 : memref<?xf32>
}"""

LLVM_19 = """
func.func private @g(f32)
func.func @f(%m: memref<8xf32>, %i: index) {
  %0 = memref.subview %m[%i] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
  %1 = memref.load %m[%i] {nontemporal = true} : memref<8xf32>
  call @g(%1) : (f32) -> ()
  return
}"""

LLVM_24 = """
func.func @f(%x: f8E4M3FN, %m: memref<2x?xtf32, strided<[?, 1], offset: 3>>) -> f8E4M3FN {
  "t.maps"() {a = affine_map<(a, b) -> (a, b)>, b = affine_map<(a, b, c) -> (c, a, b)>,
    c = affine_map<(a, b) -> (b)>,
    d = affine_map<(a)[s] -> (a * 7 + s, a mod 5, a floordiv 3, a ceildiv 9)>,
    e = affine_set<(a, b) : (b - 5 >= 0, a == 0)>} : () -> ()
  %0 = arith.addf %x, %x fastmath<nnan> : f8E4M3FN
  return %0 : f8E4M3FN
}"""

MASK = ", ".join("true" if index % 3 == 0 else "false" for index in range(101))
MODEL = f"""
func.func @main(%x: tensor<4x8xf32>, %image: tensor<1x4x4x1xf32>, %at: tensor<2x1xi32>,
    %token: !stablehlo.token,
    %bounded: tensor<?xui8, #stablehlo.bounds<4>>) -> tensor<4x4xf32> {{
  %mask = stablehlo.constant dense<[{MASK}]> : tensor<101xi1>
  %dot = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1], precision = [HIGH, DEFAULT]
    : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x4xf32>
  %filter = stablehlo.constant dense<0.25> : tensor<2x2x1x1xf32>
  %conv = stablehlo.convolution(%image, %filter) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
    window = {{stride = [2, 2]}} {{batch_group_count = 1, feature_group_count = 1}}
    : (tensor<1x4x4x1xf32>, tensor<2x2x1x1xf32>) -> tensor<1x2x2x1xf32>
  %rows = "stablehlo.gather"(%x, %at) <{{dimension_numbers = #stablehlo.gather<offset_dims = [1],
    collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 8>}}>
    : (tensor<4x8xf32>, tensor<2x1xi32>) -> tensor<2x8xf32>
  %less = stablehlo.compare LT, %dot, %dot, FLOAT : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xi1>
  %sum = "stablehlo.all_reduce"(%dot) <{{channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}}> ({{
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }}) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  %own = stablehlo.custom_call @own(%sum) {{api_version = 2 : i32, called_computations = [@same]}}
    : (tensor<4x4xf32>) -> tensor<4x4xf32>
  %result = call @same(%own) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return %result : tensor<4x4xf32>
}}
func.func private @same(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {{
  %0 = stablehlo.exponential %x : tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}}"""

SHARDED = """
sdy.mesh @mesh = <["x"=4, "y"=2]>
func.func @main(%x: tensor<8x8xf32>
    {sdy.sharding = #sdy.sharding<@mesh, [{"x":(1)2, ?}p1, {}], replicated={"y"}>})
    -> tensor<8x8xi1> {
  %0 = sdy.sharding_constraint %x <@mesh, [{}, {"x"}], unreduced={"y"}> : tensor<8x8xf32>
  %1 = stablehlo.exponential %0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2,
    mode = #stablehlo.result_accuracy_mode<TOLERANCE>>,
    sdy.sharding_rule = #sdy.op_sharding_rule<([i, j])->([i, j]) {i=8, j=8}>} : tensor<8x8xf32>
  %2 = chlo.broadcast_compare %1, %x {comparison_direction = #chlo<comparison_direction GE>}
    : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xi1>
  return %2 : tensor<8x8xi1>
}"""

KERNEL = """
"stable_mosaic.func.func"() ({
^bb0(%x: vector<8xf32>):
  %0 = "stable_mosaic.arith.OP"(%x, %x) : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
    loc("kernel.py":LINE:1)
  "stable_mosaic.tpu.store"(%0) : (vector<8xf32>) -> ()
  "stable_mosaic.func.return"() : () -> ()
}) {function_type = (vector<8xf32>) -> (), sym_name = "kernel"} : () -> ()"""

CALL = """func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.custom_call @TARGET(%x) {CONFIG} : (tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}
"""


NO_LOCATION = """
#function = #llvm.di_subprogram<name = "f">
llvm.func @f() {
  llvm.call @f() : () -> () loc(unknown)
  llvm.return
} loc(fused<#function>["a.c":1:1])"""


def write(name, data):
    (HERE / name).parent.mkdir(exist_ok=True)
    (HERE / name).write_bytes(data if isinstance(data, bytes) else data.encode())


def of_release(release, text, version=None, flags=()):
    flags = flags if version is None else [f"--emit-bytecode-version={version}"]
    command = [f"mlir-opt-{release}", "--allow-unregistered-dialect", "--emit-bytecode", *flags]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def of_jaxlib(text, **options):
    file = io.BytesIO()
    ir.Module.parse(text, CONTEXT).operation.write_bytecode(file, **options)
    return file.getvalue()


def artifact(text, version=None):
    version = version or stablehlo.get_current_version()
    return stablehlo.serialize_portable_artifact(ir.Module.parse(text, CONTEXT), version, text == SHARDED)


def kernel(op, line):
    return of_jaxlib(KERNEL.replace("OP", op).replace("LINE", str(line)), desired_version=0)


def write_modules():
    for version in range(7):
        write(f"builtin-v{version}.mlirbc", of_release(22, (HERE / "builtin.mlir").read_text(), version))
    write("dialects.mlirbc", of_release(22, (HERE / "dialects.mlir").read_text()))
    write("llvm16.mlirbc", of_release(16, LLVM_16))
    write("llvm19.mlirbc", of_release(19, LLVM_19))
    write("llvm19-v5.mlirbc", of_release(19, LLVM_19, 5))
    write("llvm24.mlirbc", of_jaxlib(LLVM_24))
    write("model-0.9.0.mlirbc", artifact(MODEL, "0.9.0"))
    for name, text in (("model", MODEL), ("sharded", SHARDED)):
        write(f"{name}.mlirbc", of_jaxlib(text))
        write(f"{name}-current.mlirbc", artifact(text))
    weights = bytes(range(256)).hex() * 8
    write("weights.mlirbc", of_release(22, f'arith.constant dense<"0x{weights}"> : tensor<512xi32>'))
    many = "\n".join(f'"t.op"() {{a = [{index}, distinct[{index}]<>]}} : () -> ()' for index in range(1500))
    write("many.mlirbc.gz", gzip.compress(of_release(22, many), mtime=0))
    write("dumps/0-input.mlirbc", of_release(22, LLVM_19))
    write("dumps/1-after-dce.mlirbc", of_release(22, LLVM_19.replace("%0 = ", "// ")))


def write_faults(exported):
    whole = of_release(22, LLVM_19)
    write("cut.bin", whole[:100])
    write("cut-export.bin", exported[:600])
    write("later.bin", whole[:4] + b"\x0f" + whole[5:])
    write("later-op.bin", artifact(MODEL).replace(b"add_v1", b"add_v7"))
    write("damaged.bin", of_release(22, '"t.op"() : () -> !t.type<1>').replace(b"<1>", b"<1("))
    mixed = '%0 = "t.x"() : () -> tensor<f32>\n"stablehlo.abs"(%0) : (tensor<f32>) -> tensor<2xf32>'
    write("invalid.bin", of_release(22, mixed))
    unchecked = ["--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=false"]
    write("no-location.bin", of_release(22, NO_LOCATION, flags=unchecked))
    known = '%0 = "t.x"() : () -> !quant.any<i8>\n%1 = "t.y"() : () -> i8\n%2 = math.ctlz %1 : i8\n'
    known += "%3 = arith.trunci %2 overflow<nsw> : i8 to i4"
    renamed = of_release(22, known).replace(b"quant\0", b"other\0").replace(b"trunci\0", b"powers\0")
    write("unknown.bin", renamed.replace(b"arith\0", b"toyzz\0"))


def write_kernels():
    for name, data in (
        ("", kernel("addf", 1)),
        ("-moved", kernel("addf", 2)),
        ("-changed", kernel("mulf", 1)),
    ):
        config = f'{{"custom_call_config": {{"body": "{base64.b64encode(data).decode()}"}}}}'
        escaped = config.replace('"', "\\22")
        call = CALL.replace("TARGET", "tpu_custom_call").replace("CONFIG", f'backend_config = "{escaped}"')
        write(f"kernel{name}.mlir", call)
        if not name:
            root = 'ROOT k = f32[8] custom-call(), custom_call_target="tpu_custom_call"'
            root += f", backend_config={config}"
            write("kernel.hlo", f"HloModule m\n\nENTRY e {{\n  {root}\n}}\n")
    config = f"mhlo.backend_config = {{module = {ir.StringAttr.get(kernel('addf', 1), CONTEXT)}}}"
    write("kernel-gpu.mlir", CALL.replace("TARGET", "mosaic_gpu_v2").replace("CONFIG", config))


def main():
    jax.config.update("jax_traceback_in_locations_limit", 0)
    exported = bytes(jax.export.export(jax.jit(jax.lax.sin))(1.0).serialize(vjp_order=1))
    write("sine.exported", exported)
    write_modules()
    write_faults(exported)
    write_kernels()


if __name__ == "__main__":
    main()
