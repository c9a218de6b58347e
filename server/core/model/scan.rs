//! Finding what looks like a path in a stretch of text. Whether it is one is for the resolver to say.

use pulldown_cmark::{Event, Parser, Tag};

use super::import::{Import, imports_in};
use super::{Citation, CitationKind, Form, Reference, StageName, pattern, placeholder};
use crate::syntax::{InlineKind, inlines};
use crate::text::{Span, after_last, before_first};
use crate::{limits, path};

/// A code span that opens with one of these is a command, and its words are arguments.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "bash", "sh", "cat", "cd", "cp", "mv", "rm", "ls", "git", "gh", "node", "npm", "npx", "pnpm", "yarn", "python",
    "python3", "py", "pip", "uv", "make", "mkdir", "cargo", "go", "dotnet", "docker", "grep", "find", "open", "run",
    "source", "touch", "pytest", "curl", "pwsh", "bun", "deno", "echo",
];

/// What a stretch of text is there for. Where paths are expected, less marks one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Anything,
    /// A code span that fills the cell is a path, and a path may have spaces.
    Paths,
    /// So is a word that fills the cell, since it may be a stage's name.
    Route,
}

/// The possible paths in a cell, a bullet or a paragraph, in order.
pub fn scan(text: &str, within: Span, expect: Expect) -> Vec<Reference> {
    let is_marked = || {
        text[within]
            .bytes()
            .any(|byte| matches!(byte, b'`' | b'[' | b'@'))
    };
    if expect != Expect::Route && !may_hold_a_path(&text[within]) && !is_marked() {
        return Vec::new();
    }
    let mut scanner = Scanner::new(text, expect);
    let whole = text[within].trim().trim_matches('*');
    let parts = inlines(text, within);
    for (at, inline) in parts.iter().enumerate() {
        let written = &text[inline.span];
        let first_new = scanner.found.len();
        match inline.kind {
            InlineKind::Plain => scanner.plain(written, written.trim().trim_matches('*') == whole),
            InlineKind::Code => scanner.code(written, &text[inline.outer] == whole),
            InlineKind::Comment => scanner.words(written, Form::Quoted),
            InlineKind::Label if written.contains(' ') => {}
            InlineKind::Label => {
                // A link into its author's own disk leaves its label as the only path that others can follow.
                let is_private = parts
                    .get(at + 1)
                    .is_some_and(|link| text[link.span].starts_with("file:"));
                scanner.words(written, if is_private { Form::Bare } else { Form::Quoted });
            }
            InlineKind::Link => scanner.add(written, Form::Link),
            InlineKind::Wikilink => scanner.add(written, Form::Wikilink),
        }
        if inline.kind != InlineKind::Plain {
            for reference in &mut scanner.found[first_new..] {
                reference.outer = inline.outer;
            }
        }
    }
    scanner.take_in(imports_in(text, within));
    scanner.found
}

/// The possible paths in front matter, where a value may be quoted, a wikilink, or one of a list in brackets.
pub fn scan_front_matter(text: &str, within: Span) -> Vec<Reference> {
    let mut scanner = Scanner::new(text, Expect::Anything);
    for line in text[within].split(['\n', '\r']) {
        let value = line
            .split_once(": ")
            .map_or(line, |(_, value)| value)
            .trim()
            .trim_start_matches("- ");
        let is_one_wikilink = value.starts_with("[[") && value.find("]]") == Some(value.len() - 2);
        if !is_one_wikilink
            && let Some(rest) = value.strip_prefix('[')
            && let Some(list) = rest.strip_suffix(']')
        {
            for item in list.split(',') {
                scanner.value(item);
            }
        } else {
            scanner.value(value);
        }
    }
    scanner.found
}

/// The possible paths in a code block or a comment, where markup means nothing.
pub fn scan_code(text: &str, within: Span) -> Vec<Reference> {
    let mut scanner = Scanner::new(text, Expect::Anything);
    scanner.words(&text[within], Form::Quoted);
    scanner.found
}

/// Collects the references of one stretch of `text`.
struct Scanner<'a> {
    text: &'a str,
    expect: Expect,
    found: Vec<Reference>,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, expect: Expect) -> Self {
        Self {
            text,
            expect,
            found: Vec::new(),
        }
    }

    fn plain(&mut self, stretch: &str, fills_cell: bool) {
        self.words(stretch, Form::Bare);
        let word = stretch.trim();
        let is_name = word.contains(char::is_alphabetic) && !word.contains(' ');
        if self.expect == Expect::Route && fills_cell && is_name && self.found.is_empty() {
            self.add(trim_word(word), Form::Bare);
        }
    }

    fn code(&mut self, code: &str, fills_cell: bool) {
        let mut words = code.split_whitespace();
        let first = words.next().unwrap_or_default();
        let has_more = words.next().is_some();
        let is_command = COMMANDS.contains(&first)
            || code.contains(" --")
            || code.contains(['=', '|', '$', '"', '\n']);
        let first_is_complete = !first.contains('#')
            && (first.ends_with([',', '/', ':']) || path::extension(first).is_some());
        if code.contains("](") || (is_command && has_more) {
            self.words(code, Form::Quoted);
        } else if has_more && first_is_complete {
            self.words(code, Form::Bare);
        } else if looks_like_path(code)
            || (fills_cell && !has_more && self.expect != Expect::Anything)
        {
            self.add(code, Form::Code);
        }
    }

    /// One value of front matter.
    fn value(&mut self, value: &str) {
        let value = value.trim().trim_matches(['"', '\'']);
        let has_spaced_name = value
            .split(' ')
            .next()
            .is_some_and(|first| first.contains('/') && path::extension(first).is_none());
        if value.contains("[[") {
            for inline in inlines(self.text, Span::of(value, self.text)) {
                if inline.kind == InlineKind::Wikilink {
                    self.add(&self.text[inline.span], Form::Wikilink);
                }
            }
        } else if has_spaced_name
            && path::is_markdown(value)
            && value.matches(' ').count() <= limits::SPACES_IN_BARE_PATH
        {
            self.add(value, Form::Quoted);
        } else {
            self.words(value, Form::Quoted);
        }
    }

    /// Adds the possible paths among words that have no marks around them.
    fn words(&mut self, stretch: &str, form: Form) {
        if !may_hold_a_path(stretch) {
            return;
        }
        let mut rest = stretch;
        while let Some(word) = next_word(&mut rest) {
            // What follows `=` in a URL's query is no path of ours.
            let is_in_a_query = || {
                word.rsplit_once('=')
                    .is_some_and(|(before, _)| before.contains("://"))
            };
            if !may_hold_a_path(word) || is_in_a_query() {
                continue;
            }
            let mut word = trim_word(word);
            let may_have_spaces = form == Form::Bare && self.expect != Expect::Anything;
            if may_have_spaces && let Some(last) = end_of_spaced_path(word, rest) {
                let (start, end) = (Span::of(word, stretch).start, Span::of(last, stretch).end);
                (word, rest) = (&stretch[start..end], &stretch[end..]);
            }
            let word = word.strip_prefix('@').unwrap_or(word);
            if looks_like_path(word) {
                self.add(word, form);
            }
        }
    }

    /// Puts each import in the place of what its words were taken for.
    fn take_in(&mut self, imports: Vec<Import>) {
        for Import { span, path, .. } in imports.into_iter().take(limits::REFERENCES) {
            if !looks_like_path(&path) || is_elsewhere(&path) || path.len() > limits::PATH_BYTES {
                continue;
            }
            let first = self
                .found
                .partition_point(|found| found.span.end <= span.start);
            let end = self
                .found
                .partition_point(|found| found.span.start < span.end);
            let mut import = Reference::new(span, path, Form::Import);
            if let Some(last) = self.found.drain(first..end.max(first)).next_back() {
                import.outer.end = last.outer.end.max(span.end);
                import.citations = last.citations;
            }
            self.found.insert(first, import);
        }
    }

    fn add(&mut self, written: &str, form: Form) {
        let is_link = matches!(form, Form::Link | Form::Wikilink);
        let (target, fragment) = match split_off_fragment(written) {
            Some((target, fragment)) if is_link || path::extension(target).is_some() => {
                (target, fragment)
            }
            _ => (written, ""),
        };
        let target = match form {
            Form::Link => before_first(target, &['?']),
            _ => without_line_number(target),
        };
        if written.is_empty() || written.len() > limits::PATH_BYTES || is_elsewhere(target) {
            return;
        }
        let mut reference = Reference::new(Span::of(target, self.text), decode(target, form), form);
        reference.outer = Span::of(written, self.text);
        if !fragment.is_empty() {
            let kind = match form {
                _ if is_line_anchor(fragment) => CitationKind::Loose,
                Form::Wikilink => CitationKind::Quoted,
                _ => CitationKind::Fragment,
            };
            // In `note#A#B`, it is B that is cited.
            let span = Span::of(after_last(fragment, &['#']), self.text);
            reference
                .citations
                .push(Citation::new(span, decode(fragment, form), kind));
        }
        self.found.push(reference);
    }
}

/// The `#` of `&#38;` and of `\#` starts no fragment.
fn split_off_fragment(written: &str) -> Option<(&str, &str)> {
    let mut marks = written.match_indices('#').map(|(at, _)| at);
    let at = marks.find(|&at| !written[..at].ends_with(['&', '\\']))?;
    Some((&written[..at], &written[at + 1..]))
}

/// A path has a slash, an extension, or a stage's number and separator. Most prose has none of them.
fn may_hold_a_path(text: &str) -> bool {
    let (mut has_digit, mut has_separator, mut is_after_dot) = (false, false, false);
    for byte in text.bytes() {
        if matches!(byte, b'/' | b'\\') || (is_after_dot && byte.is_ascii_alphanumeric()) {
            return true;
        }
        is_after_dot = byte == b'.';
        has_digit |= byte.is_ascii_digit();
        has_separator |= matches!(byte, b'.' | b'-' | b'_');
    }
    has_digit && has_separator
}

/// Takes the next word that may be a path off `rest`. A `<br>` parts words, as it does in a cell.
fn next_word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = without_prose(rest).trim_start();
    let mut is_in_choices = false;
    for (at, c) in text.char_indices() {
        is_in_choices |= c == '{';
        let gap = match c {
            c if c.is_whitespace() => Some(0),
            '<' => tag(&text[at..]).map(str::len),
            ',' if !is_in_choices && ends_in_extension(&text[..at]) => Some(1),
            '§' | '→' | '—' | '«' | '»' | '。' | '，' | '、' | '：' | '（' | '）' | '「' | '」' => {
                Some(c.len_utf8())
            }
            _ if parts_unspaced_words(&text[..at], c) => Some(0),
            _ => None,
        };
        if let Some(gap) = gap {
            *rest = &text[at + gap..];
            return Some(&text[..at]);
        }
    }
    *rest = &text[text.len()..];
    if text.is_empty() { None } else { Some(text) }
}

/// Chinese and Japanese put no space around a path. A name may be in those scripts too, so a path is only taken to
/// start in Latin letters after a particle or a verb of reading, and only such a path to end at its `.md`.
fn parts_unspaced_words(before: &str, next: char) -> bool {
    if !next.is_ascii() {
        return before.ends_with(".md") && before.starts_with(|c: char| c.is_ascii());
    }
    let leads_up = |c: char| "读讀取载載见見考照据據看到在和与與或をはにとずてでらも".contains(c);
    before.ends_with(|c: char| !c.is_ascii() && leads_up(c))
        && next.is_ascii_alphabetic()
        && !before.contains(|c: char| c.is_ascii())
}

/// A text without the words of nothing but letters that it opens with.
fn without_prose(text: &str) -> &str {
    let mut start = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b' ' {
            start = at;
        } else if !byte.is_ascii_alphabetic() {
            break;
        }
    }
    &text[start..]
}

fn ends_in_extension(word: &str) -> bool {
    path::extension(after_last(word, &[','])).is_some()
}

fn tag(text: &str) -> Option<&'static str> {
    ["<br>", "<br/>", "<br />", "<code>", "</code>"]
        .into_iter()
        .find(|tag| text.starts_with(tag))
}

/// A word without the punctuation and emphasis around it.
fn trim_word(word: &str) -> &str {
    let word = placeholder::unwrapped(word);
    let word = without_markup(word);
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
        let unstarred = word.trim_end_matches('*');
        let is_glob = !is_emphasised && unstarred.ends_with(['/', '.', '-', '_']);
        word = match last {
            ',' | ';' | ':' | '!' | '?' | ')' | '"' | '\'' | '”' | '’' | '`' => shorter,
            '.' if !shorter.ends_with('.') => shorter,
            '*' if !is_glob => unstarred,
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

/// The path in `](a.md)` or in `href="a.md">`.
fn without_markup(word: &str) -> &str {
    if !word.bytes().any(|byte| matches!(byte, b']' | b'>' | b'=')) {
        return word;
    }
    let word = word.rsplit_once("](").map_or(word, |(_, target)| target);
    let word = word
        .split_once("\">")
        .map_or(word, |(attribute, _)| attribute);
    after_last(word, &['='])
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
    for word in rest.split(' ').skip(1).take(limits::SPACES_IN_BARE_PATH) {
        // A short word in lower case, such as "and" or "or", joins two paths in any language.
        let is_joint = word.len() <= "plus".len() && word.chars().all(char::is_lowercase);
        if !word.starts_with(char::is_alphanumeric) || is_joint {
            return None;
        }
        if path::extension(trim_word(word)).is_some() {
            return Some(trim_word(word));
        }
    }
    None
}

fn looks_like_path(word: &str) -> bool {
    let name = without_line_number(before_first(word, &['#']));
    let has_name =
        (name.contains(char::is_alphanumeric) && name != ".md") || name.starts_with("..");
    let has_extension =
        path::extension(name).is_some_and(|extension| extension.len() > 1 || name.len() > 3);
    has_name && (name.contains(['/', '\\']) || has_extension || StageName::parse(name).is_some())
}

/// Whether it is a URL, a drive, a home folder, a variable, a package or a tag: nothing that a workspace holds.
fn is_elsewhere(target: &str) -> bool {
    const DOMAINS: [&str; 5] = [".com", ".org", ".io", ".net", ".dev"];
    const OPENINGS: [&str; 7] = ["~", "@", "//", "\\\\", "www.", "</", "{{/"];
    let first = before_first(target, &path::SLASHES);
    let has_scheme_or_drive = first.contains(':') && !pattern::is_pattern(first);
    let has_variable = (first.starts_with('%') && first.ends_with('%')) || target.contains('$');
    let has_host = first.len() < target.len() && DOMAINS.iter().any(|end| first.ends_with(end));
    has_scheme_or_drive
        || has_variable
        || has_host
        || target.contains("path/to/")
        || OPENINGS.iter().any(|start| target.starts_with(start))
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
    if form == Form::Link {
        let destination = without_escapes(written).replace('\\', "/");
        return percent_encoding::percent_decode_str(&destination)
            .decode_utf8_lossy()
            .into_owned();
    }
    let mut path = written.to_owned();
    if path.contains('\\') {
        // Outside code, formatters escape `_` and `*`. Any other backslash is a separator.
        if form != Form::Code
            && (path.contains('/') || path.matches('\\').count() == path.matches("\\_").count())
        {
            for mark in ["_", "*", "[", "]", "<", ">"] {
                path = path.replace(&format!("\\{mark}"), mark);
            }
        }
        path = path.replace('\\', "/");
    }
    path
}

/// A link's destination with its escapes and entities decoded, unless its backslashes part its folders.
fn without_escapes(written: &str) -> String {
    if !written.contains(['\\', '&']) {
        return written.to_owned();
    }
    let opens_with_a_name =
        |part: &str| !part.starts_with(|c: char| c.is_ascii_punctuation() && c != '.');
    let is_for_windows =
        !written.contains('/') && written.split('\\').skip(1).any(opens_with_a_name);
    let written = if is_for_windows {
        written.replace('\\', "/")
    } else {
        written.to_owned()
    };
    let link = format!("[](<{written}>)");
    let destination = Parser::new(&link).find_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    destination.unwrap_or(written)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(text: &str) -> Vec<String> {
        let all = Span::new(0, text.len());
        scan(text, all, Expect::Paths)
            .into_iter()
            .filter(|one| !one.is_quoted())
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
    fn a_links_escapes_and_entities_are_decoded() {
        for (link, path) in [
            (r"[x](<a/rye \(dark\).md>)", "a/rye (dark).md"),
            (r"[x](rye\).md)", "rye).md"),
            ("[x](<a &amp; b.md>)", "a & b.md"),
            ("[x](caf&eacute;&#38;&#x41;.md#top)", "café&A.md"),
            ("[x](R&D.md)", "R&D.md"),
            (r"[x](..\..\_config\a.md)", "../../_config/a.md"),
        ] {
            assert_eq!(paths(link), [path], "{link}");
        }
    }

    #[test]
    fn an_import_is_one_path_with_its_spaces() {
        assert_eq!(
            paths(r"a/b.md @My\ Notes/c.md, d/e.md"),
            ["a/b.md", "My Notes/c.md", "d/e.md"]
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
            "请先阅读a/b.md再开始。",
            "まずa/b.mdを読んでください。",
            "`a/b.md:L10-L20`",
        ] {
            assert_eq!(paths(text), ["a/b.md"], "{text}");
        }
        assert_eq!(paths("{{?VIDEO}}a/b.md{{/VIDEO}} {{?A}}{{/A}}"), ["a/b.md"]);
        for name in ["产品PRD.md", "参考/a.md", "a/参考b.md", "メモ2.md"] {
            assert_eq!(paths(name), [name]);
        }
        assert_eq!(paths("<a href=\"a/b.md\">voice</a>"), ["a/b.md"]);
        assert_eq!(paths("a/b.md,c/{d.md,e.md}"), ["a/b.md", "c/{d.md,e.md}"]);
    }

    #[test]
    fn a_run_of_stars_is_trimmed_at_once() {
        let start = std::time::Instant::now();
        assert_eq!(paths(&format!("a/b.md{}", "*".repeat(100_000))), ["a/b.md"]);
        assert!(start.elapsed().as_secs() < 30);
    }

    #[test]
    fn leaves_what_no_workspace_holds() {
        assert_eq!(
            paths(r"https://a.example/b.md `~/a.md` `$HOME/a` `C:\a\b.md` `node a/b.js` e.g. this"),
            [""; 0]
        );
    }
}
