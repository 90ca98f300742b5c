//! Counts the multiply-adds of a convolution as XLA does: padding and the holes of a dilated input are free.

use irglot_ir::semantics::Sweep;
use irglot_syntax::limits;

/// The pairs of an output position and a kernel position that fall on an element of the input.
pub(super) fn meetings(sweep: &Sweep) -> Option<u128> {
    let [stride, holes, spread] = [sweep.stride, sweep.input_dilation, sweep.kernel_dilation].map(i128::from);
    if stride < 1 || holes < 1 || i128::from(sweep.kernel) * holes > limits::COUNTED_KERNEL as i128 {
        return None;
    }
    let last_element = (i128::from(sweep.input) - 1) * holes;
    let for_tap = |tap: i128| {
        // Output `o` reads the dilated input at `o * stride + offset`.
        let offset = tap * spread - i128::from(sweep.padding_low);
        let first = (stride - 1 - offset).div_euclid(stride).max(0);
        let last = (last_element - offset).div_euclid(stride).min(i128::from(sweep.output) - 1);
        // Whether that is an element repeats every `holes` outputs.
        let hits =
            (first..=last.min(first + holes - 1)).filter(|output| (output * stride + offset) % holes == 0);
        hits.map(|output| (last - output) / holes + 1).sum::<i128>()
    };
    (0..i128::from(sweep.kernel)).map(for_tap).sum::<i128>().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_trying_every_pair() {
        for case in 0..4 * 3 * 3 * 4 * 3 * 2 {
            let mut digits = [4, 3, 3, 4, 3, 2].into_iter().scan(case, |rest, base| {
                let digit = *rest % base;
                *rest /= base;
                Some(digit + 1)
            });
            let [input, kernel, stride, padding, input_dilation, kernel_dilation] =
                [(); 6].map(|()| digits.next().unwrap());
            let sweep = Sweep {
                input,
                kernel,
                output: 5,
                stride,
                padding_low: padding - 2,
                input_dilation,
                kernel_dilation,
            };
            let places = (0..5).flat_map(|at| {
                (0..kernel).map(move |tap| at * stride + tap * kernel_dilation - sweep.padding_low)
            });
            let expected = places.filter(|place| {
                place % input_dilation == 0 && (0..input).contains(&(place / input_dilation))
            });
            assert_eq!(meetings(&sweep), Some(expected.count() as u128), "{sweep:?}");
        }
    }
}
