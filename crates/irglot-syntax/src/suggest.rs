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
    let lower = name.to_ascii_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < name.len())
        .min()
        .map(|(_, candidate)| candidate)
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
