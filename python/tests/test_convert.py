import re
from pathlib import Path

import numpy as np
import pytest

import irglot

jax = pytest.importorskip("jax")
ROOT = Path(__file__).parents[2]
RANDOM = np.random.default_rng(1)


def floats(*shape):
    return RANDOM.normal(size=shape).astype("float32")


def ints(values, dtype="int32"):
    return np.array(values, dtype)


def run(body, *arrays):
    """The results of a Relay expression in `%a`, `%b` and so on."""
    types = [f"Tensor[({', '.join(map(str, array.shape))}), {array.dtype}]" for array in arrays]
    parameters = ", ".join(f"%{name}: {type}" for name, type in zip("abcdefgh", types))
    return irglot._jax.run(
        irglot.convert(f'#[version = "0.0.5"]\ndef @main({parameters}) {{ {body} }}'), arrays
    )


def windows(x, size, stride=1):
    return np.lib.stride_tricks.sliding_window_view(x, (size, size), (2, 3))[:, :, ::stride, ::stride]


def convolve(x, w, stride=1):
    return np.einsum("nchwij,ocij->nohw", windows(x, w.shape[2], stride), w)


def pad(x, width):
    return np.pad(x, [(0, 0), (0, 0), (width, width), (width, width)])


def softmax(x):
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def correlate(a, b):
    a, b = pad(a, 1)[:, :, 1:-1, 1:-1], pad(b, 1)
    return np.stack([(a * b[:, :, i : i + 4, j : j + 4]).mean(1) for i in range(3) for j in range(3)], 1)


IMAGE, MATRIX, HALVES = floats(1, 2, 4, 4), floats(3, 4), np.float32([-2.5, -0.5, 0.5, 1.5, 2.5])
ROI = "roi=[0f, 0f, 0f, 0f]"
# A class, a score and two corners. The third box overlaps the second, and so does the last, of another class.
BOXES = np.float32([[[0, 0.1, 5, 5, 6, 6], [0, 0.7, 0, 0, 2, 2], [0, 0.9, 0, 0, 2, 3], [1, 0.8, 2, 2, 0, 0]]])
NO_BOX = [-1] * 6


def suppress(attributes, most=-1):
    key = 'attrs_type_key="relay.attrs.NonMaximumSuppressionAttrs"'
    call = f"vision.non_max_suppression(%a, %b, %c, {most}, 0.5f, {attributes}, {key})"
    return call, [BOXES, ints([4]), ints([[0, 1, 2, 3]])]


# A call, its arguments, and its results or a function of the arguments that gives them.
CASES = [
    ("round(%a)", [HALVES], [-3, -1, 1, 2, 3]),
    (*suppress("return_indices=True"), ([[2, 3, 0, -1]], [[3]])),
    (*suppress("force_suppress=True"), ([[2, 0, -1, -1]], [[2]])),
    (*suppress("top_k=3", most=1), ([[2, -1, -1, -1]], [[1]])),
    (*suppress("return_indices=False"), [[BOXES[0, 2], BOXES[0, 3], NO_BOX, BOXES[0, 0]]]),
    (*suppress("return_indices=False, invalid_to_bottom=True"), [[*BOXES[0, [2, 3, 0]], NO_BOX]]),
    (
        "vision.get_valid_counts(%a, 0.75f, score_threshold=None)",
        [BOXES],
        ([2], [[BOXES[0, 2], BOXES[0, 3], NO_BOX, NO_BOX]], [[2, 3, -1, -1]]),
    ),
    (
        "vision.multibox_transform_loc(%a, %b, %c, threshold=0.2f, variances=[0.5f, 0.5f, 1f, 1f])",
        [
            np.float32([[[0.8, 0.1], [0.1, 0.3], [0.1, 0.6]]]),
            np.float32([[0, 0, 0, 0, 1, 0, 0, np.log(2)]]),
            np.float32([[[0, 0, 1, 1], [0.2, 0, 0.4, 0.4]]]),
        ],
        ([[[1, 0.6, 0.3, 0, 0.5, 0.6], NO_BOX]], [1]),
    ),
    (
        "reshape(vision.yolo_reorg(%a, stride=2), newshape=[-1])",
        [np.arange(16, dtype="float32").reshape(1, 4, 2, 2)],
        [0, 2, 8, 10, 1, 3, 9, 11, 4, 6, 12, 14, 5, 7, 13, 15],
    ),
    (
        "nn.sparse_transpose(%a, %b, %c)",
        [np.float32([1, 2, 3]), ints([0, 1, 0]), ints([0, 2, 3])],
        ([1, 3, 2], [0, 1, 0], [0, 2, 3]),
    ),
    (
        "(qnn.simulated_quantize(%a, 2, 0.01f, 10), qnn.simulated_quantize(%a, 0, 0.01f, 10),"
        " qnn.simulated_dequantize(%a, 1, 2f, 1))",
        [HALVES],
        ([0, 0, 60, 160, 255], HALVES, [-7, -3, -1, 1, 3]),
    ),
    (
        "(%a / %b, floor_divide(%a, %b), floor_mod(%a, %b))",
        [ints([-7, 7]), ints([2, -2])],
        ([-3, -3], [-4, -4], [1, -1]),
    ),
    (
        "(isinf(%a), isnan(%a), sign(%a))",
        [np.float32([np.inf, np.nan, -2])],
        ([1, 0, 0], [0, 1, 0], [1, 0, -1]),
    ),
    ("(log2(%a), log10(%a), hardswish(%a))", [np.float32([2])], ([1], [np.log10(2)], [5 / 3])),
    ('reinterpret(%a, dtype="int32")', [np.float32([1])], [0x3F800000]),
    ('full(%a, shape=[2], dtype="int8")', [np.float32(3)], [3, 3]),
    ("nn.softmax(%a)", [MATRIX], softmax),
    (
        "nn.conv2d(%a, %b, strides=[2, 2], padding=[1, 1])",
        [IMAGE, floats(3, 2, 3, 3)],
        lambda a, b: convolve(pad(a, 1), b, 2),
    ),
    (
        'nn.conv2d_transpose(%a, %b, strides=[2, 2], kernel_layout="IOHW")',
        [IMAGE, floats(2, 3, 2, 2)],
        lambda a, b: np.einsum("nchw,coij->nohiwj", a, b).reshape(1, 3, 8, 8),
    ),
    (
        "nn.conv1d_transpose(%a, %b, groups=2)",
        [np.float32([[[1, 2], [3, 4]]]), np.float32([[[1, 10]], [[2, 0]]])],
        [[[1, 12, 20], [6, 8, 0]]],
    ),
    (
        'einsum((%a, %b), equation="ii,...ij->j...")',
        [floats(3, 3), floats(2, 3, 4)],
        lambda a, b: np.einsum("ii,...ij->j...", a, b),
    ),
    (
        "nn.avg_pool1d(%a, pool_size=[2], strides=[2], padding=[1, 0], ceil_mode=True)",
        [np.float32([[[1, 2, 4, 8]]])],
        [[[1, 3, 8]]],
    ),
    ("nn.adaptive_avg_pool1d(%a, output_size=[2])", [np.float32([[[1, 2, 6]]])], [[[1.5, 4]]]),
    (
        "image.dilation2d(%a, %b)",
        [IMAGE, floats(2, 2, 2)],
        lambda a, b: (windows(a, 2) + b[:, None, None]).max((4, 5)),
    ),
    ('layout_transform(%a, src_layout="NC", dst_layout="CN2c")', [ints([[1, 2, 3]])], [[[1, 2]], [[3, 0]]]),
    ("nn.space_to_batch_nd(%a, block_shape=[2], paddings=[[1, 0]])", [ints([[1, 2, 3]])], [[0, 2], [1, 3]]),
    (
        "strided_slice(%a, begin=[-1, 1], end=[-9, 9], strides=[-2, 2], axes=None)",
        [MATRIX],
        lambda a: a[::-2, 1::2],
    ),
    (
        'nn.pad(%a, 0f, pad_width=[[1, 2], [0, 1]], pad_mode="reflect")',
        [MATRIX],
        lambda a: np.pad(a, [(1, 2), (0, 1)], "reflect"),
    ),
    ("nn.dilate(%a, strides=[2], dilation_value=9f)", [ints([1, 2])], [1, 9, 2]),
    ("nn.fifo_buffer(%a, %b)", [ints([9]), ints([1, 2, 3])], [2, 3, 9]),
    ("sliding_window(%a, axis=2, window_shape=[2, 2], strides=[2, 2])", [IMAGE], lambda a: windows(a, 2, 2)),
    (
        'meshgrid((%a, %b), indexing="xy")',
        [ints([1, 2]), ints([3, 4, 5])],
        lambda a, b: tuple(np.meshgrid(a, b)),
    ),
    ("gather_nd(%a, %b, batch_dims=1)", [MATRIX, ints([[3, 0, 1]])], lambda a, b: a[range(3), b[0]]),
    (
        'scatter_elements(%a, %b, %c, reduction="max")',
        [ints([1, 5]), ints([0, 0, -1]), ints([3, 2, 4])],
        [3, 5],
    ),
    (
        "sparse_to_dense(%a, %b, 7, output_shape=[2, 2])",
        [ints([[0, 1], [1, 0]]), ints([1, 2])],
        [[7, 1], [2, 7]],
    ),
    ("invert_permutation(%a)", [ints([2, 0, 1])], [1, 2, 0]),
    ("unravel_index(%a, %b)", [ints([5, 11]), ints([3, 4])], [[1, 2], [1, 3]]),
    (
        "matrix_set_diag(%a, %b, k1=-1, k2=1)",
        [ints([[0, 0], [0, 0]]), ints([[9, 1], [2, 3], [4, 9]])],
        [[2, 1], [4, 3]],
    ),
    (
        "sequence_mask(%a, %b, mask_value=9f, axis=1)",
        [ints([[1, 2], [3, 4]]), ints([1, 2])],
        [[1, 9], [3, 4]],
    ),
    ("reverse_sequence(%a, %b)", [ints([[1, 2, 3], [4, 5, 6]]), ints([2, 3])], [[2, 1, 3], [6, 5, 4]]),
    (
        "strided_set(%a, %b, %c, %d, %e)",
        [ints([0] * 5), ints([1, 2]), ints([-1]), ints([0]), ints([-2])],
        [0, 0, 2, 0, 1],
    ),
    ("(argmax(%a), argmax(%a, select_last_index=True))", [ints([[1, 7], [7, 2]])], (1, 2)),
    (
        "(cumprod(%a, exclusive=True), collapse_sum_like(%a, %b))",
        [ints([[2, 3], [4, 5]]), ints([0, 0])],
        ([1, 2, 6, 24], [6, 8]),
    ),
    ("searchsorted(%a, %b, right=True)", [ints([1, 3, 3, 5]), ints([[0, 3], [4, 9]])], [[0, 3], [3, 4]]),
    ("nn.cross_entropy_with_logits(%a, %b)", [MATRIX, floats(3, 4)], lambda a, b: -(a * b).sum() / 3),
    (
        "nn.nll_loss(%a, %b, %c, ignore_index=2)",
        [MATRIX, ints([1, 2, 0]), np.float32([1, 3, 5, 7])],
        lambda a, *_: -(3 * a[0, 1] + a[2, 0]) / 4,
    ),
    (
        "dft(%a, %b)",
        [MATRIX, floats(3, 4)],
        lambda a, b: (np.fft.fft(a + 1j * b).real, np.fft.fft(a + 1j * b).imag),
    ),
    (
        "stft(%a, %b, n_fft=2, hop_length=1, win_length=2)",
        [np.float32([[1, 2, 4]]), np.float32([1, 2])],
        [[[[5, 0], [10, 0]], [[-3, 0], [-6, 0]]]],
    ),
    (
        f"image.resize2d(%a, size=[6, 7], {ROI})",
        [IMAGE],
        lambda a: jax.image.resize(a, (1, 2, 6, 7), "linear"),
    ),
    (
        f'image.resize2d(%a, size=[6, 7], {ROI}, method="cubic", cubic_exclude=1)',
        [IMAGE],
        lambda a: jax.image.resize(a, (1, 2, 6, 7), "cubic"),
    ),
    (
        "image.resize1d(%a, size=[3], roi=[0.25f, 1.25f], "
        'coordinate_transformation_mode="tf_crop_and_resize", extrapolation_value=9f)',
        [np.float32([[[0, 2, 4]]])],
        [[[1, 3, 9]]],
    ),
    (
        "image.grid_sample(%a, image.affine_grid(%b, target_shape=[4, 4]))",
        [IMAGE, np.float32([[[0, 1, 0], [1, 0, 0]]])],
        lambda a, b: a.swapaxes(2, 3),
    ),
    (
        'image.grid_sample(%a, %b, padding_mode="reflection")',
        [np.float32([[[[0, 2, 4]]]]), np.float32([[[[1.5, -2.5]], [[0, 0]]]])],
        [[[[3, 3]]]],
    ),
    (
        "image.crop_and_resize(%a, %b, %c, crop_size=[2, 2])",
        [IMAGE, np.float32([[0, 1 / 3, 1, 1]]), ints([0])],
        lambda a, *_: a[:, :, ::3, 1::2],
    ),
    (
        "vision.roi_align(%a, %b, pooled_size=[1, 1], spatial_scale=0.5f, sample_ratio=1)",
        [IMAGE, np.float32([[0, 2, 0, 4, 4]])],
        lambda a, b: a[:, :, 1:2, 1:3].mean(3, keepdims=True),
    ),
    (
        "vision.roi_pool(%a, %b, pooled_size=[2, 1], spatial_scale=1f)",
        [IMAGE, np.float32([[0, 1, 0, 2, 3]])],
        lambda a, b: a[..., 1:3].reshape(1, 2, 2, 1, 4).max(4),
    ),
    (
        "vision.multibox_prior(%a, sizes=[0.5f], ratios=[1f, 4f])",
        [floats(1, 1, 1, 1)],
        [[[0.25, 0.25, 0.75, 0.75], [0, 0.375, 1, 0.625]]],
    ),
    ("nn.correlation(%a, %b, padding=[1, 1])", [IMAGE, floats(1, 2, 4, 4)], correlate),
    (
        "nn.deformable_conv2d(%a, %b, %c, deformable_groups=2)",
        [
            IMAGE,
            np.float32([0, 0] * 4 + [0, 1] * 4).reshape(1, 16, 1, 1) * np.ones((3, 3), "float32"),
            floats(3, 2, 2, 2),
        ],
        lambda a, b, c: convolve(np.stack([a[:, 0], pad(a, 1)[:, 1, 1:-1, 2:]], 1), c),
    ),
    (
        "nn.conv2d_backward_weight(%a, %b, strides=[2, 2], padding=[1, 1], kernel_size=[3, 3], "
        'kernel_layout="NCHW", out_layout="OIHW")',
        [floats(1, 3, 2, 2), IMAGE],
        lambda a, b: np.einsum("nohw,nchwij->ocij", a, windows(pad(b, 1), 3, 2)),
    ),
    (
        "nn.avg_pool2d_grad(%a, %b, pool_size=[1, 3], strides=[1, 2], padding=[0, 1])",
        [np.float32([[[[2, 6]]]]), floats(1, 1, 1, 4)],
        [[[[1, 3, 2, 2]]]],
    ),
    (
        "nn.max_pool2d_grad(%a, %b, pool_size=[1, 2])",
        [np.float32([[[[1, 2, 4]]]]), np.float32([[[[0, 5, 5, 1]]]])],
        [[[[0, 3, 4, 0]]]],
    ),
    (
        "nn.sparse_add(%a, %b, %c, %d)",
        [ints([[0, 0], [0, 0], [1, 1]]), ints([5, 6]), ints([1, 0]), ints([0, 1, 1, 2])],
        [[0, 5], [0, 0], [7, 1]],
    ),
    (
        "nn.sparse_dense(%a, %b, %c, %d)",
        [ints([[1, 10]]), ints([5, 6, 7]), ints([1, 0, 1]), ints([0, 1, 1, 3])],
        [[50, 0, 76]],
    ),
    ("fixed_point_multiply(%a, multiplier=1610612736, shift=-1)", [ints([4, -4, 9])], [2, -1, 3]),
    ('qnn.quantize(%a, 1f, 126, out_dtype="int8")', [HALVES], [123, 125, 127, 127, 127]),
    ('qnn.requantize(%a, 0.25f, 0, 1f, 0, out_dtype="int8")', [ints([-6, 6, 999])], [-1, 2, 127]),
    (
        'qnn.requantize(%a, %b, 0, 1f, 0, rounding="TONEAREST", out_dtype="int8")',
        [ints([-6, 6, 10]), np.float32([0.25, 0.25, 3.3])],
        [-2, 2, 33],
    ),
    ("qnn.sqrt(%a, 1f, 1, 0.5f, 3)", [ints([5, 10], "uint8")], [7, 9]),
    ("qnn.leaky_relu(%a, 1f, 8, 1f, 8, alpha=0.25f)", [ints([0, 12], "int8")], [6, 12]),
    (
        'qnn.dense(%a, %b, 1, %c, 1f, 1f, units=2, out_dtype="int32")',
        [ints([[3, 4]], "int8"), ints([[1, 2], [3, 4]], "int8"), ints([0, 3])],
        [[8, 3]],
    ),
]


@pytest.mark.parametrize("call, arrays, expected", CASES, ids=[case[0][:40] for case in CASES])
def test_operators_give_the_numbers_of_tvm(call, arrays, expected):
    expected = expected(*arrays) if callable(expected) else expected
    expected = expected if isinstance(expected, tuple) else (expected,)
    results = run(call, *arrays)
    assert [result.shape for result in results] == [np.shape(array) for array in expected]
    for result, array in zip(results, expected):
        np.testing.assert_allclose(result, array, rtol=1e-4, atol=1e-5)


def test_an_elided_constant_is_a_parameter():
    text = """def @main(%x: float32) {
      meta[relay.Constant][10] /* ty=float32 */ - %x * meta[relay.Constant][9] /* ty=float32 */
    }"""
    with pytest.warns(UserWarning, match="2 elided constants"):
        program = irglot.convert(text)
    assert irglot._jax.run(program, [2.0, 3.0, 10.0]) == [4]


def test_raises_for_each_place():
    with pytest.raises(irglot.Error) as raised:
        irglot.convert("def @main(%x: Tensor[(?), int8],\n %y: int8) { ref(%y) }")
    assert [found.line for found in raised.value.diagnostics] == [1, 2]


def test_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/convert.md").read_text(), re.S)[1], names)
    np.testing.assert_allclose(names["probabilities"], np.full((1, 10), 0.1), rtol=1e-6)
