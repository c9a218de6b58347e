//! Finding what looks like a path in a stretch of text. Whether it is one is for the resolver to say.

use super::vocabulary::{JOINING, Words};
use super::{Citation, Form, Reference, Site, StageName, pattern, placeholder};
use crate::syntax::{InlineKind, inlines};
use crate::text::Span;
use crate::{limits, path};

#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "bash", "sh", "cat", "cd", "cp", "mv", "rm", "ls", "git", "gh", "node", "npm", "npx", "pnpm", "yarn", "python",
    "python3", "py", "pip", "uv", "make", "mkdir", "cargo", "go", "dotnet", "docker", "grep", "find", "open", "run",
    "source", "touch", "pytest", "curl", "pwsh", "bun", "deno", "echo",
];

pub struct Scanner<'a> {
    pub text: &'a str,
    pub site: Site,
    pub entry: Span,
}

impl Scanner<'_> {
    /// The possible paths in a cell, a bullet or a paragraph, in order.
    pub fn scan(&self, within: Span) -> Vec<Reference> {
        let mut found = Vec::new();
        let is_whole =
            |outer: Span| self.text[within].trim().trim_matches('*') == &self.text[outer];
        for inline in inlines(self.text, within) {
            let written = &self.text[inline.span];
            let before = found.len();
            match inline.kind {
                InlineKind::Plain
                    if self.site == Site::Route && is_whole(inline.span.trim(self.text)) =>
                {
                    self.words(written, self.site, &mut found);
                    if found.is_empty() && !written.trim().contains(' ') {
                        found.extend(self.candidate(
                            trim_word(written.trim()),
                            Form::Bare,
                            self.site,
                        ));
                    }
                }
                InlineKind::Plain => self.words(written, self.site, &mut found),
                InlineKind::Comment => self.words(written, Site::Example, &mut found),
                InlineKind::Label if !written.contains(' ') => {
                    self.words(written, Site::Example, &mut found)
                }
                InlineKind::Label => {}
                InlineKind::Code => self.code(written, is_whole(inline.outer), &mut found),
                InlineKind::Link => found.extend(self.candidate(written, Form::Link, self.site)),
                InlineKind::Wikilink => {
                    found.extend(self.candidate(written, Form::Wikilink, self.site))
                }
            }
            if inline.kind != InlineKind::Plain {
                found[before..]
                    .iter_mut()
                    .for_each(|one| one.outer = inline.outer);
            }
        }
        found
    }

    fn code(&self, code: &str, is_whole: bool, found: &mut Vec<Reference>) {
        let mut words = code.split_whitespace();
        let (first, has_more) = (words.next().unwrap_or_default(), words.next().is_some());
        let is_command = COMMANDS.contains(&first)
            || code.contains(" --")
            || code.contains(['=', '|', '$', '"', '\n']);
        let first_is_complete = first.ends_with([',', '/', ':'])
            || path::extension(first.split('#').next().unwrap_or(first)).is_some();
        if code.contains("](") || (is_command && has_more) {
            self.words(code, Site::Example, found);
        } else if has_more && first_is_complete && !first.contains('#') {
            self.words(code, self.site, found);
        } else if looks_like_path(code) || (is_whole && !has_more && self.site != Site::Prose) {
            found.extend(self.candidate(code, Form::Code, self.site));
        }
    }

    /// The possible paths among words that have no marks around them.
    pub fn words(&self, stretch: &str, site: Site, found: &mut Vec<Reference>) {
        let mut rest = stretch;
        while let Some(word) = next_word(&mut rest) {
            if !word.contains(['/', '.', '\\', '-', '_']) {
                continue;
            }
            let mut word = trim_word(word);
            if matches!(site, Site::Input | Site::Load | Site::Route)
                && let Some(end) = end_of_spaced_path(word, rest)
            {
                let (start, end) = (Span::of(word, stretch).start, Span::of(end, stretch).end);
                (word, rest) = (&stretch[start..end], &stretch[end..]);
            }
            let (word, form) = word
                .strip_prefix('@')
                .map_or((word, Form::Bare), |import| (import, Form::Import));
            if looks_like_path(word) {
                found.extend(self.candidate(word, form, site));
            }
        }
    }

    fn candidate(&self, written: &str, form: Form, site: Site) -> Option<Reference> {
        let is_link = matches!(form, Form::Link | Form::Wikilink);
        let (target, fragment) = match written.split_once('#') {
            Some((target, fragment)) if is_link || path::extension(target).is_some() => {
                (target, Some(fragment))
            }
            _ => (written, None),
        };
        let target = if form == Form::Link {
            target.split('?').next()?
        } else {
            without_line_number(target)
        };
        if written.is_empty() || written.len() > limits::PATH_BYTES || is_elsewhere(target) {
            return None;
        }
        let mut reference = Reference::new(
            Span::of(target, self.text),
            decode(target, form),
            form,
            site,
            self.entry,
        );
        reference.citations.extend(
            fragment
                .filter(|name| !name.is_empty())
                .map(|name| Citation {
                    span: Span::of(name, self.text),
                    name: decode(name, form),
                    firm: !is_line_anchor(name),
                    is_fragment: form != Form::Wikilink,
                    closes_range: false,
                    is_column: false,
                    narrows: true,
                }),
        );
        Some(Reference {
            outer: Span::of(written, self.text),
            ..reference
        })
    }
}

/// Takes the next word off `rest`. A `<br>` parts words, as it does in a cell.
fn next_word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let start = rest.trim_start();
    let breaks = |(at, c): &(usize, char)| {
        let is_between_paths = *c == ','
            && *at < limits::PATH_BYTES
            && !start[..*at].contains('{')
            && path::extension(&start[start.floor_char_boundary(at.saturating_sub(12))..*at])
                .is_some();
        c.is_whitespace()
            || (!c.is_ascii() && "§→—«»。，、：（）「」".contains(*c))
            || (*c == '<' && tag(&start[*at..]).is_some())
            || is_between_paths
    };
    let (length, gap) = match start.char_indices().find(breaks) {
        Some((at, '<')) => (at, tag(&start[at..]).map_or(1, str::len)),
        Some((at, c)) => (at, if c.is_whitespace() { 0 } else { c.len_utf8() }),
        None => (start.len(), 0),
    };
    *rest = &start[length + gap..];
    (!start.is_empty()).then_some(&start[..length])
}

fn tag(text: &str) -> Option<&'static str> {
    ["<br>", "<br/>", "<br />", "<code>", "</code>"]
        .into_iter()
        .find(|tag| text.starts_with(tag))
}

/// A word without the punctuation and emphasis around it.
fn trim_word(word: &str) -> &str {
    let word = placeholder::unwrapped(word);
    let word = word.rsplit_once("](").map_or(word, |(_, target)| target);
    let word = word
        .split_once("\">")
        .map_or(word, |(attribute, _)| attribute);
    let word = word.rsplit_once('=').map_or(word, |(_, value)| value);
    let opened = word.trim_start_matches(['(', '"', '\'', '“', '‘', '`']);
    let bare = opened.trim_start_matches('*');
    let is_emphasised = bare.len() < opened.len()
        && !bare.starts_with(['/', '-'])
        && (!bare.starts_with('.') || bare.starts_with("../"));
    let mut word = if is_emphasised {
        bare.trim_start_matches(['(', '`'])
    } else {
        opened
    };
    while let Some(last) = word.chars().next_back() {
        let shorter = &word[..word.len() - last.len_utf8()];
        let is_glob = !is_emphasised
            && shorter
                .trim_end_matches('*')
                .ends_with(['/', '.', '-', '_']);
        word = match last {
            ',' | ';' | ':' | '!' | '?' | ')' | '"' | '\'' | '”' | '’' | '`' => shorter,
            '.' if !shorter.ends_with('.') => shorter,
            '*' if !is_glob => shorter,
            _ => break,
        };
    }
    let wrapped = |open, close| {
        word.strip_prefix(open)?
            .strip_suffix(close)
            .filter(|inner: &&str| path::extension(inner).is_some())
    };
    let word = wrapped('_', '_')
        .or_else(|| wrapped('<', '>'))
        .unwrap_or(word);
    // A diagram boxes a stage's name as `[02-draft]`, which is no blank to fill in.
    let boxed = word
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .filter(|name| StageName::parse(name).is_some());
    boxed.or_else(|| word.strip_suffix("'s")).unwrap_or(word)
}

/// In `../shared/brand voice.md`, written without backticks, the word that ends the path.
fn end_of_spaced_path<'a>(first: &str, rest: &'a str) -> Option<&'a str> {
    if !first.contains('/')
        || first.ends_with(['/', '*'])
        || path::extension(first).is_some()
        || !rest.starts_with(' ')
    {
        return None;
    }
    for word in rest.split(' ').skip(1).take(4) {
        if !word.starts_with(char::is_alphanumeric) || Words::new(word).only(JOINING) {
            return None;
        }
        if path::extension(trim_word(word)).is_some() {
            return Some(trim_word(word));
        }
    }
    None
}

fn looks_like_path(word: &str) -> bool {
    let name = without_line_number(word.split('#').next().unwrap_or(word));
    let has_name = name.contains(char::is_alphanumeric) || name.starts_with("..");
    let has_extension =
        path::extension(name).is_some_and(|extension| extension.len() > 1 || name.len() > 3);
    has_name && (name.contains(['/', '\\']) || has_extension || StageName::parse(name).is_some())
}

/// Whether it is a URL, a drive, a home folder, a variable, a package or a tag: nothing that a workspace holds.
fn is_elsewhere(target: &str) -> bool {
    let first = target.split(['/', '\\']).next().unwrap_or_default();
    (first.contains(':') && !pattern::is_pattern(first))
        || target.starts_with(['~', '@'])
        || (first.starts_with('%') && first.ends_with('%'))
        || target.contains('$')
        || target.contains("path/to/")
        || (first.len() < target.len()
            && [".com", ".org", ".io", ".net", ".dev"]
                .iter()
                .any(|end| first.ends_with(end)))
        || ["//", "\\\\", "www.", "</", "{{/"]
            .iter()
            .any(|start| target.starts_with(start))
}

/// `10`, `10-20` or `L10-L20`.
fn is_line_range(text: &str) -> bool {
    text.bytes()
        .all(|b| b.is_ascii_digit() || b"L-".contains(&b))
}

fn without_line_number(target: &str) -> &str {
    match target.rsplit_once(':') {
        Some((file, line)) if !line.is_empty() && is_line_range(line) => file,
        _ => target,
    }
}

fn is_line_anchor(fragment: &str) -> bool {
    fragment.starts_with('^') || ["top", "readme"].contains(&fragment) || is_line_range(fragment)
}

fn decode(written: &str, form: Form) -> String {
    let mut path = match form {
        Form::Link => percent_encoding::percent_decode_str(written)
            .decode_utf8_lossy()
            .into_owned(),
        _ => written.to_owned(),
    };
    if path.contains('\\') {
        // Outside code, formatters escape `_` and `*`. Any other backslash is a separator.
        if form != Form::Code
            && (path.contains('/') || path.matches('\\').count() == path.matches("\\_").count())
        {
            path = ["_", "*", "[", "]", "<", ">"]
                .iter()
                .fold(path, |path, mark| path.replace(&format!("\\{mark}"), mark));
        }
        path = path.replace('\\', "/");
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(text: &str) -> Vec<String> {
        let all = Span::new(0, text.len());
        let found = Scanner {
            text,
            site: Site::Input,
            entry: all,
        }
        .scan(all)
        .into_iter();
        found
            .filter(|one| one.site == Site::Input)
            .map(|one| one.path)
            .collect()
    }

    #[test]
    fn reads_every_form() {
        assert_eq!(
            paths(r"`..\a b\c.md`, **d/e.md**, f/*<br>\_g/h\_i.md."),
            ["../a b/c.md", "d/e.md", "f/*", "_g/h_i.md"]
        );
        assert_eq!(
            paths("[x](r%C3%A9sum%C3%A9%20a.md#top) `a%20b.md` [[c]]"),
            ["résumé a.md", "a%20b.md", "c"]
        );
        assert_eq!(
            paths("../shared/brand voice.md and `a.md § Tone`"),
            ["../shared/brand voice.md", "a.md"]
        );
    }

    #[test]
    fn punctuation_is_not_part_of_a_path() {
        for text in [
            "_a/b.md_",
            "<a/b.md>",
            "<code>a/b.md</code>",
            "«a/b.md»",
            "参考：a/b.md（语气）",
            "`a/b.md:L10-L20`",
        ] {
            assert_eq!(paths(text), ["a/b.md"], "{text}");
        }
        assert_eq!(paths("{{?VIDEO}}a/b.md{{/VIDEO}} {{?A}}{{/A}}"), ["a/b.md"]);
        assert_eq!(paths("<a href=\"a/b.md\">voice</a>"), ["a/b.md"]);
        assert_eq!(paths("a/b.md,c/{d.md,e.md}"), ["a/b.md", "c/{d.md,e.md}"]);
    }

    #[test]
    fn leaves_what_no_workspace_holds() {
        assert_eq!(
            paths(r"https://a.example/b.md `~/a.md` `$HOME/a` `C:\a\b.md` `node a/b.js` e.g. this"),
            [""; 0]
        );
    }
}
