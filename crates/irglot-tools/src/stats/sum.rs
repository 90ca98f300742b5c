//! The figures of several programs together.

use std::cmp::Reverse;

use super::{LARGEST_TENSORS, Stats};

impl Stats {
    /// Adds the figures of a later part of the same file.
    pub fn append(&mut self, other: Self) {
        for (name, count) in other.ops {
            *self.ops.entry(name).or_default() += count;
        }
        self.opaque_ops += other.opaque_ops;
        self.partitioned &= other.partitioned;
        self.constant_bytes = self.constant_bytes.saturating_add(other.constant_bytes);
        self.dot_flops = self.dot_flops.saturating_add(other.dot_flops);
        self.convolution_flops = self.convolution_flops.saturating_add(other.convolution_flops);
        self.declared_flops = self.declared_flops.saturating_add(other.declared_flops);
        self.collectives.extend(other.collectives);
        self.uncounted.extend(other.uncounted);

        for tensor in other.largest_tensors {
            match self.largest_tensors.iter_mut().find(|known| known.ty == tensor.ty) {
                Some(known) => known.count += tensor.count,
                None => self.largest_tensors.push(tensor),
            }
        }
        self.largest_tensors.sort_by_key(|tensor| Reverse(tensor.padded_bytes));
        self.largest_tensors.truncate(LARGEST_TENSORS);

        for line in other.by_source {
            let Some(known) = self.by_source.iter_mut().find(|known| known.source == line.source) else {
                self.by_source.push(line);
                continue;
            };
            known.dot_flops = known.dot_flops.saturating_add(line.dot_flops);
            known.convolution_flops = known.convolution_flops.saturating_add(line.convolution_flops);
            known.declared_flops = known.declared_flops.saturating_add(line.declared_flops);
            known.collectives += line.collectives;
            known.collective_bytes = known.collective_bytes.saturating_add(line.collective_bytes);
        }
        self.by_source.sort_by_key(|line| Reverse((line.flops(), line.collective_bytes)));
    }
}
