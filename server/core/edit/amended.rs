//! Keeping the agent's copy of an output in step with its small changes, and clear of a person's.

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use std::time::{Duration, Instant};

/// Past this, the comparison of two texts settles for larger pieces.
const LONGEST_DIFF: Duration = Duration::from_millis(500);

/// Some words of a file that an agent puts others in the place of.
#[derive(Clone, Debug, Default)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub is_everywhere: bool,
}

impl Replacement {
    /// An agent sees each line end as LF, and so does the result. With no old words, the file is being made.
    pub fn apply(replacements: &[Self], text: &str) -> String {
        let mut text = text.replace("\r\n", "\n");
        for one in replacements {
            if !one.old.is_empty() || text.is_empty() {
                let times = if one.is_everywhere { usize::MAX } else { 1 };
                text = text.replacen(&one.old, &one.new, times);
            }
        }
        text
    }
}

/// Makes the change from `before` to `after` in a copy, which differs from `before` by what a person has changed.
pub(super) fn amended(copy: &str, before: &str, after: &str) -> String {
    let texts = [copy, before, after].map(|text| text.replace("\r\n", "\n"));
    if texts[0] == texts[1] {
        return after.to_owned();
    }
    let [copy, before, after] =
        (texts.each_ref()).map(|text| Vec::from_iter(text.split_inclusive(char::is_whitespace)));
    // For each word of `before`, and for its end: its place in the copy, and whether the copy has it there.
    let mut places = vec![(copy.len(), false); before.len() + 1];
    for step in steps(&before, &copy) {
        let is_shared = step.tag() == DiffTag::Equal;
        for (count, at) in step.old_range().enumerate() {
            places[at] = (
                step.new_range().start + count * usize::from(is_shared),
                is_shared,
            );
        }
    }
    let mut added = vec![String::new(); copy.len() + 1];
    let mut kept = copy;
    for step in steps(&before, &after) {
        if step.tag() == DiffTag::Equal {
            continue;
        }
        added[places[step.old_range().start].0].extend(after[step.new_range()].iter().copied());
        for (place, _) in places[step.old_range()]
            .iter()
            .filter(|(_, is_shared)| *is_shared)
        {
            kept[*place] = "";
        }
    }
    kept.push("");
    let pieces = added.iter().zip(kept);
    pieces.flat_map(|(added, kept)| [added, kept]).collect()
}

fn steps(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + LONGEST_DIFF);
    capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_agents_change_is_made_and_the_persons_is_not() {
        const COPY: &str = "We will feed 140 guests.\nSupper is at eight.\n";
        for (before, after, expected) in [
            (
                "We feed 140 guests.\r\nSupper is at eight.\r\n",
                "We feed 150 guests.\r\nSupper is at eight.\r\n",
                "We will feed 150 guests.\nSupper is at eight.\n",
            ),
            (
                "We will feed 140 guests.\nSupper is at eight.\nMine.\n",
                "We will feed 140 guests.\nSupper is at eight.\nMine.\nIts own.\n",
                "We will feed 140 guests.\nSupper is at eight.\nIts own.\n",
            ),
            (
                "Mine.\nWe will feed 140 guests.\nSupper is at eight.\n",
                "Mine.\nSupper is at eight.\n",
                "Supper is at eight.\n",
            ),
            (
                "",
                "New.\n",
                "We will feed 140 guests.\nSupper is at eight.\nNew.\n",
            ),
        ] {
            assert_eq!(amended(COPY, before, after), expected);
        }
    }
}
