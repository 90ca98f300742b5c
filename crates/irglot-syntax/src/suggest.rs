//! Finds the name that a misspelt one was meant to be.

/// Longer names are not worth a quadratic comparison.
const LONGEST_NAME: usize = 200;

/// The candidate nearest to `name`, if one is near enough to be a plausible typo.
///
/// Ties go to the alphabetically first, so the order of `candidates` does not matter.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let last_part = name.rsplit('.').next().unwrap_or(name);
    let tolerance = ((last_part.len() + 1) / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (edit_distance(name.as_bytes(), candidate.as_bytes()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// Counts insertions, deletions, replacements and swaps of neighbours, ignoring case.
fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    let mut two_back = vec![0; to.len() + 1];
    let mut previous: Vec<usize> = (0..=to.len()).collect();
    let mut current = previous.clone();
    for i in 1..=from.len() {
        current[0] = i;
        for j in 1..=to.len() {
            let replaced = previous[j - 1] + usize::from(!from[i - 1].eq_ignore_ascii_case(&to[j - 1]));
            current[j] = replaced.min(previous[j] + 1).min(current[j - 1] + 1);
            if i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1] {
                current[j] = current[j].min(two_back[j - 2] + 1);
            }
        }
        std::mem::swap(&mut two_back, &mut previous);
        std::mem::swap(&mut previous, &mut current);
    }
    previous[to.len()]
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn suggests_only_near_names() {
        let names = ["arith.addi", "arith.addf", "arith.constant"];
        assert_eq!(closest("arith.adid", names), Some("arith.addi"));
        assert_eq!(closest("arith.constnat", names), Some("arith.constant"));
        assert_eq!(closest("arith.mul", names), None);
        assert_eq!(closest("x", ["y"]), None);
    }
}
