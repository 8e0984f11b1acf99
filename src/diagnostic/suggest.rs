//! "Did you mean": finds the name that a misspelt one was meant to be.

/// Longer names get no suggestion, since comparing two takes time in the product of their lengths.
const LONGEST_NAME: usize = 64;
/// No more candidates than this are tried, which bounds the work for one message.
const MOST_CANDIDATES: usize = 2_000;

/// How unlike a name its suggestion may be. Case never counts.
#[derive(Clone, Copy)]
pub(crate) enum Tolerance {
    /// A slip of the fingers. This suits a shader's names, of which many are alike and yet unrelated.
    Slip,
    /// Half of the name. This suits a short, fixed list, where the user surely meant one of its words.
    Half,
}

impl Tolerance {
    /// A score that is higher the more alike two names are; `None` if they are too unlike.
    fn likeness(self, name: &str, candidate: &str) -> Option<f64> {
        // An edit adds, removes or changes a character, or swaps two neighbours.
        match self {
            Tolerance::Slip => {
                // A prefix such as `v_` is on many names, so it makes none of them alike.
                let prefix = if name.as_bytes().get(1) == Some(&b'_') { 2 } else { 0 };
                let allowed = match name.len() - prefix {
                    0..3 => 0,
                    3..6 => 1,
                    6..12 => 2,
                    _ => 3,
                };
                let edits = (name.len().abs_diff(candidate.len()) <= allowed)
                    .then(|| strsim::osa_distance(name, candidate))?;
                (edits <= allowed).then_some(-(edits as f64))
            }
            Tolerance::Half => {
                let unchanged = strsim::normalized_damerau_levenshtein(name, candidate);
                // Shared pairs of letters find a name of which a whole part is missing or out of order.
                let shared_pairs = strsim::sorensen_dice(name, candidate);
                (unchanged.max(shared_pairs) >= 0.5).then_some(unchanged + 2.0 * shared_pairs)
            }
        }
    }
}

/// The candidate that is most like a name, if any is close. Of two that are as close, it is the first.
pub(crate) fn nearest<'c>(
    name: &str,
    candidates: impl Iterator<Item = &'c str>,
    tolerance: Tolerance,
) -> Option<&'c str> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_ascii_lowercase();
    let (_, nearest) = candidates
        .take(MOST_CANDIDATES)
        .filter(|candidate| candidate.len() <= LONGEST_NAME)
        .filter_map(|candidate| {
            Some((tolerance.likeness(&name, &candidate.to_ascii_lowercase())?, candidate))
        })
        .reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Some(nearest)
}

/// The question that suggests the [`nearest`] candidate.
pub(crate) fn did_you_mean<'c>(
    name: &str,
    candidates: impl Iterator<Item = &'c str>,
    tolerance: Tolerance,
) -> Option<String> {
    nearest(name, candidates, tolerance).map(|nearest| format!("did you mean `{nearest}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    #[test]
    fn a_slip_is_a_few_edits_and_the_fewest_win() {
        let names = ["i", "tint", "tilt", "u_lightColours", "u_lightColor"];
        let suggest = |name| nearest(name, names.into_iter(), Tolerance::Slip);
        assert_eq!(suggest("I"), Some("i"));
        assert_eq!(suggest("j"), None);
        assert_eq!(nearest("v_p", ["v_n"].into_iter(), Tolerance::Slip), None);
        assert_eq!(suggest("tnit"), Some("tint"));
        assert_eq!(suggest("tift"), Some("tint"));
        assert_eq!(suggest("u_lightColr"), Some("u_lightColor"));
        assert_eq!(suggest("u_lightDir"), None);
        assert_eq!(suggest("u_rimlightColor"), Some("u_lightColor"));
        assert_eq!(suggest("u_spotlightColor"), None);
    }

    #[test]
    fn half_of_a_name_finds_it_in_a_fixed_list() {
        let suggest = |name| nearest(name, Options::names(), Tolerance::Half);
        assert_eq!(suggest("falt"), Some("flat"));
        assert_eq!(suggest("tokens"), Some("limits.tokens"));
        assert_eq!(suggest("limits.varying"), Some("limits.varying_vectors"));
        assert_eq!(suggest("LIMITS.NESTING"), Some("limits.nesting"));
        assert_eq!(suggest("colour"), None);
        assert_eq!(suggest(""), None);
    }
}
