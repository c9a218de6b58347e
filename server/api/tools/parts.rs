//! Cutting a text into parts that a host passes on whole.

/// The room that is left in each part for the lines that number it.
const MARGIN: usize = 200;

/// Cuts at line ends, and inside a line only if no part could hold it. There is at least one part.
///
/// `headings` are the offsets of the lines that name a file. A part that goes on with a file opens with that line
/// again, so that it can be read, and counted as read, by itself.
pub fn cut(text: &str, headings: &[usize], limit: usize) -> Vec<String> {
    let room = limit - MARGIN;
    let (mut parts, mut part) = (Vec::new(), String::new());
    let (mut offset, mut heading) = (0, "");
    for mut line in text.split_inclusive('\n') {
        let is_heading = headings.binary_search(&offset).is_ok();
        offset += line.len();
        if is_heading {
            heading = "";
        }
        let whole_line = line;
        while part.len() + line.len() > room {
            if heading.len() + line.len() > room {
                let (start, rest) = line.split_at(line.floor_char_boundary(room - part.len()));
                part.extend([start, "\n"]);
                line = rest;
            }
            parts.push(std::mem::replace(&mut part, heading.to_owned()));
        }
        part += line;
        // One that lists hundreds of sections would leave no room for the text.
        if is_heading && whole_line.len() < room / 2 {
            heading = whole_line;
        }
    }
    parts.push(part);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_ends_at_a_line_end_and_names_the_file_that_it_goes_on_with() {
        let text = "= a =\none\ntwo\nthree\n= b =\nfour\n";
        assert_eq!(cut(text, &[0, 20], MARGIN + 100), [text]);
        assert_eq!(
            cut(text, &[0, 20], MARGIN + 14),
            ["= a =\none\ntwo\n", "= a =\nthree\n", "= b =\nfour\n"]
        );
        assert_eq!(cut("", &[], MARGIN + 14), [""]);
    }

    #[test]
    fn a_line_that_no_part_holds_is_cut_between_characters_and_none_is_lost() {
        let line = "界".repeat(50);
        let parts = cut(&format!("= a =\n{line}\n"), &[0], MARGIN + 20);
        assert!(parts.iter().all(|part| part.len() <= 21), "{parts:?}");
        let rest = parts
            .iter()
            .map(|part| part.strip_prefix("= a =\n").unwrap());
        assert_eq!(String::from_iter(rest.map(str::trim_end)), line);
    }
}
