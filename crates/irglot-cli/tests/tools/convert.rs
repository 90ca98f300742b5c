//! What `convert` gives is valid, and has the types and the FLOPs of the original.

use fastrand::Rng;
use irglot::ir::Type;
use irglot::{Document, Options, Source};

fn tensor(shape: &[i64], dtype: &str) -> String {
    format!("Tensor[({}), {dtype}]", shape.iter().map(|size| format!("{size},")).collect::<String>())
}

fn list(random: &mut Rng, count: usize, range: std::ops::RangeInclusive<i64>) -> Vec<i64> {
    (0..count).map(|_| random.i64(range.clone())).collect()
}

/// A layout in any order, perhaps with blocks of channels, and the shape that it gives to these extents.
fn layout(random: &mut Rng, letters: &str, extents: &[i64]) -> (String, Vec<i64>) {
    let mut axes: Vec<(String, i64)> =
        letters.chars().map(String::from).zip(extents.iter().copied()).collect();
    if letters.starts_with("NC") && extents[1] % 2 == 0 && random.bool() {
        axes[1].1 /= 2;
        axes.push(("2c".to_owned(), 2));
    }
    random.shuffle(&mut axes);
    axes.into_iter().unzip()
}

/// The shapes of `%a` and `%b`, and a call on them.
fn random_call(random: &mut Rng) -> (Vec<i64>, Vec<i64>, String) {
    let (rank, groups) = (random.usize(1..=3), random.i64(1..=3));
    let (spatial, [batch, inputs, outputs]) =
        (&"DHW"[3 - rank..], list(random, 3, 1..=3).try_into().unwrap());
    let data = [vec![batch, inputs * groups], list(random, rank, 5..=8)].concat();
    let (data_layout, data) = layout(random, &format!("NC{spatial}"), &data);
    let (kernel, dilation, padding) =
        (list(random, rank, 1..=3), list(random, rank, 1..=2), list(random, 2 * rank, 0..=2));
    let window =
        format!("strides={:?}, dilation={dilation:?}, padding={padding:?}", list(random, rank, 1..=3));
    let (name, leading, channels) = match random.usize(..6) {
        0 | 1 => ("", "OI", [outputs * groups, inputs]),
        2 => ("_transpose", if rank == 2 { "IO" } else { "OI" }, [inputs * groups, outputs]),
        3 => {
            let (kind, ceil_mode) = (["avg", "max"][random.usize(..2)], random.usize(..2));
            let call = format!(
                "nn.{kind}_pool{rank}d(%a, pool_size={kernel:?}, {window}, layout={data_layout:?}, ceil_mode={ceil_mode})"
            );
            return (data, vec![], call);
        }
        4 => {
            let (mut a, mut b, flags) =
                (vec![batch, inputs, 5], vec![1, 5, outputs], [random.usize(..2), random.usize(..2)]);
            a.swap(1, 1 + flags[0]);
            b.swap(1, 1 + flags[1]);
            return (
                a,
                b,
                format!("nn.batch_matmul(%a, %b, transpose_a={}, transpose_b={})", flags[0], flags[1]),
            );
        }
        _ => {
            let term = |random: &mut Rng| {
                (0..random.usize(1..4)).map(|_| random.char('i'..='l')).collect::<String>()
            };
            let (first, second) = (term(random), term(random));
            let shape = |term: &str| term.bytes().map(|letter| i64::from(letter - b'g')).collect();
            return (
                shape(&first),
                shape(&second),
                format!("einsum((%a, %b, %a), equation=\"{first},{second},{first}\")"),
            );
        }
    };
    let (kernel_layout, weights) =
        layout(random, &format!("{leading}{spatial}"), &[&channels, &kernel[..]].concat());
    let layouts = format!("data_layout={data_layout:?}, kernel_layout={kernel_layout:?}");
    (data, weights, format!("nn.conv{rank}d{name}(%a, %b, {window}, groups={groups}, {layouts})"))
}

/// The shapes and element widths of the parameters and results of `@main`.
fn signature(document: &Document) -> Vec<(Vec<i64>, Option<u32>, bool)> {
    let main = document.ir().walk().find(|op| op.symbol_name() == Some("main")).unwrap();
    let (parameters, results) = main.attr("function_type").unwrap().as_type().unwrap().as_function().unwrap();
    let describe = |ty: Type| {
        (ty.shape().unwrap().to_vec(), ty.element_or_self().bit_width(), ty.element_or_self().is_float())
    };
    parameters.chain(results).map(describe).collect()
}

#[test]
fn conversion_keeps_types_and_flops() {
    let (mut random, mut with_flops) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let ((a, b, call), dtype) =
            (random_call(&mut random), ["float32", "float16", "int32"][random.usize(..3)]);
        let text = format!(
            "#[version = \"0.0.5\"]\ndef @main(%a: {}, %b: {}) {{ {call} }}",
            tensor(&a, dtype),
            tensor(&b, dtype)
        );
        let old = Document::parse(Source::new("a.relay", &text), &Options::new());
        let conversion = old.to_stablehlo();
        let converted = conversion
            .text
            .unwrap_or_else(|| panic!("{text}\n{:?} {:?}", old.diagnostics(), conversion.diagnostics));
        let new = Document::parse(Source::new("a.mlir", converted), &Options::new().strict(true));
        assert!(new.diagnostics().is_empty(), "{text}\n{:?}", new.diagnostics());
        assert_eq!(signature(&old), signature(&new), "{text}");
        let [before, after] =
            [old.stats(), new.stats()].map(|it| (it.dot_flops, it.convolution_flops, it.uncounted.len()));
        assert_eq!(before, after, "{text}");
        with_flops += usize::from(before.0 + before.1 > 0);
    }
    assert!(with_flops > 200, "{with_flops}");
}
