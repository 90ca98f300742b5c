//! What each named op computes, and over which loops.

/// The scalar computation of a named op.
#[derive(Clone, Copy)]
pub(super) enum Computation<'a> {
    /// Converts its input.
    Convert,
    /// Applies the function of this name to its inputs.
    Apply(&'a str),
    /// Adds the product of its inputs to the output.
    MultiplyAdd,
    /// Likewise, after subtracting a zero point from each.
    QuantizedMultiplyAdd,
    /// Combines the output and its first input with this function.
    Pool(&'a str),
    /// Draws a number between two bounds from a seed.
    Random,
}

impl<'a> Computation<'a> {
    pub fn of(name: &'a str) -> Self {
        if let Some((_, function)) = pooling(name) {
            return Self::Pool(if function == "sum" { "add" } else { function });
        }
        match name {
            "copy" | "fill" => Self::Convert,
            "fill_rng_2d" => Self::Random,
            _ if name.starts_with("quantized_") || name.ends_with("_q") => Self::QuantizedMultiplyAdd,
            _ if name == "contract" || layout(name).is_some() => Self::MultiplyAdd,
            _ => Self::Apply(name),
        }
    }

    pub fn input_count(self) -> usize {
        match self {
            Self::QuantizedMultiplyAdd => 4,
            Self::Random | Self::Apply("select") => 3,
            Self::MultiplyAdd | Self::Pool(_) => 2,
            Self::Apply("add" | "sub" | "mul" | "div" | "div_unsigned" | "powf") => 2,
            Self::Apply(name) if name.starts_with("max") || name.starts_with("min") => 2,
            Self::Convert | Self::Apply(_) => 1,
        }
    }
}

/// Splits `pooling_nhwc_max` into `pooling_nhwc` and `max`.
fn pooling(name: &str) -> Option<(&str, &str)> {
    let (_, function) = name.strip_prefix("pooling_")?.split_once('_')?;
    Some((&name[..name.len() - function.len() - 1], function))
}

/// An op's loops, a letter each, and those that index its first two inputs and its output.
///
/// A capital runs over a window: where there is a loop `H`, the first input's `h` stands for
/// `h * stride + H * dilation`.
pub(super) fn layout(name: &str) -> Option<(&'static str, [&'static str; 3])> {
    let name = name.strip_prefix("quantized_").or(name.strip_suffix("_q")).unwrap_or(name);
    Some(match pooling(name).map_or(name, |(family, _)| family) {
        "dot" => ("k", ["k", "k", ""]),
        "matvec" => ("mk", ["mk", "k", "m"]),
        "vecmat" => ("nk", ["k", "kn", "n"]),
        "matmul" => ("mnk", ["mk", "kn", "mn"]),
        "mmt4d" => ("mnkxyz", ["mkxz", "nkyz", "mnxy"]),
        "batch_matvec" => ("bmk", ["bmk", "bk", "bm"]),
        "batch_vecmat" => ("bnk", ["bk", "bkn", "bn"]),
        "batch_matmul" => ("bmnk", ["bmk", "bkn", "bmn"]),
        "batch_mmt4d" => ("bmnkxyz", ["bmkxz", "bnkyz", "bmnxy"]),
        "batch_reduce_matmul" => ("bmnk", ["bmk", "bkn", "mn"]),
        "fill_rng_2d" => ("mn", ["", "", "mn"]),
        "conv_1d" => ("wW", ["w", "W", "w"]),
        "conv_1d_ncw_fcw" => ("nfwcW", ["ncw", "fcW", "nfw"]),
        "conv_1d_nwc_wcf" => ("nwfWc", ["nwc", "Wcf", "nwf"]),
        "conv_2d" => ("hwHW", ["hw", "HW", "hw"]),
        "conv_2d_nchw_fchw" => ("nfhwcHW", ["nchw", "fcHW", "nfhw"]),
        "conv_2d_ngchw_fgchw" => ("ngfhwcHW", ["ngchw", "fgcHW", "ngfhw"]),
        "conv_2d_ngchw_gfchw" => ("ngfhwcHW", ["ngchw", "gfcHW", "ngfhw"]),
        "conv_2d_nhwc_fhwc" => ("nhwfHWc", ["nhwc", "fHWc", "nhwf"]),
        "conv_2d_nhwc_hwcf" => ("nhwfHWc", ["nhwc", "HWcf", "nhwf"]),
        "conv_2d_nhwgc_gfhwc" => ("nhwgfHWc", ["nhwgc", "gfHWc", "nhwgf"]),
        "conv_3d" => ("dhwDHW", ["dhw", "DHW", "dhw"]),
        "conv_3d_ncdhw_fcdhw" => ("nfdhwcDHW", ["ncdhw", "fcDHW", "nfdhw"]),
        "conv_3d_ndhwc_dhwcf" => ("ndhwfDHWc", ["ndhwc", "DHWcf", "ndhwf"]),
        "depthwise_conv_1d_ncw_cw" => ("nwcW", ["ncw", "cW", "ncw"]),
        "depthwise_conv_1d_nwc_wc" => ("nwcW", ["nwc", "Wc", "nwc"]),
        "depthwise_conv_1d_nwc_wcm" => ("nwcmW", ["nwc", "Wcm", "nwcm"]),
        "depthwise_conv_2d_nchw_chw" => ("nhwcHW", ["nchw", "cHW", "nchw"]),
        "depthwise_conv_2d_nhwc_hwc" => ("nhwcHW", ["nhwc", "HWc", "nhwc"]),
        "depthwise_conv_2d_nhwc_hwcm" => ("nhwcmHW", ["nhwc", "HWcm", "nhwcm"]),
        "depthwise_conv_3d_ncdhw_cdhw" => ("ndhwDHWc", ["ncdhw", "cDHW", "ncdhw"]),
        "depthwise_conv_3d_ndhwc_dhwc" => ("ndhwDHWc", ["ndhwc", "DHWc", "ndhwc"]),
        "depthwise_conv_3d_ndhwc_dhwcm" => ("ndhwmDHWc", ["ndhwc", "DHWcm", "ndhwcm"]),
        "pooling_nchw" => ("nchwHW", ["nchw", "HW", "nchw"]),
        "pooling_ncw" => ("ncwW", ["ncw", "W", "ncw"]),
        "pooling_ndhwc" => ("ndhwcDHW", ["ndhwc", "DHW", "ndhwc"]),
        "pooling_nhwc" => ("nhwcHW", ["nhwc", "HW", "nhwc"]),
        "pooling_nwc" => ("nwcW", ["nwc", "W", "nwc"]),
        _ => return None,
    })
}
