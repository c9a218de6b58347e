//! The little that is read from a command's words, in sh or PowerShell. What it writes is seen on the disk instead.

use crate::runs::record;
use crate::text::{after_last, before_first};

/// These change no file, unless their output is sent to one.
const READERS: &str = "cat cd cut diff dir du echo file grep head jq ls popd printf pushd pwd rg stat tail test tr \
    true type wc which get-childitem get-content select-string set-location write-host write-output";
/// These run the command that follows them, or that is quoted after them.
const LAUNCHERS: &str = "! { bash bunx cmd command dash do elif else env eval exec if iex invoke-expression nice \
    nohup npm npx pipx pnpm pnpx powershell pwsh sh start-process sudo then time timeout until uv uvx while wsl \
    xargs yarn zsh";
const PROGRAM: &str = "icm-lsp";

/// One program with its arguments.
#[derive(Default)]
struct Step {
    words: Vec<String>,
    /// The files that its output is sent to.
    targets: Vec<String>,
}

pub struct Command<'a> {
    pub text: &'a str,
    steps: Vec<Step>,
}

impl<'a> Command<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut steps = steps_of(&without_here_documents(text));
        steps.retain(|step| !step.words.is_empty() || !step.targets.is_empty());
        for step in &mut steps {
            let is_a_setting = |word: &&String| word.contains('=') && !word.starts_with(['$', '-']);
            let settings = step.words.iter().take_while(is_a_setting).count();
            step.words.drain(..settings);
            step.targets
                .retain(|file| !["/dev/null", "$null", "nul"].contains(&&**file));
        }
        Self { text, steps }
    }

    /// Whether it surely changes no file.
    pub fn only_reads(&self) -> bool {
        let is_ours = |step: &Step| {
            let asks = [
                "context", "status", "reads", "review", "history", "cost", "why", "trace",
            ];
            step.runs(PROGRAM)
                && step
                    .words
                    .get(1)
                    .is_some_and(|verb| asks.contains(&&**verb))
        };
        self.has_only(|step| step.runs(READERS) || is_ours(step))
    }

    /// Whether any text that it leaves in a file was there before, as after a checkout, an undo or a rename.
    pub fn writes_nothing_new(&self) -> bool {
        self.has_only(|step| step.runs(READERS) || step.runs("git") || step.runs(PROGRAM))
    }

    fn has_only(&self, test: impl Fn(&Step) -> bool) -> bool {
        let hides_a_command = self.text.contains("$(") || self.text.contains('`');
        !hides_a_command && (self.steps.iter()).all(|step| step.targets.is_empty() && test(step))
    }

    /// Whether it runs `icm-lsp approve`, or may write where approvals are kept.
    pub fn approves(&self) -> bool {
        let names_records = |word: &String| word.contains(record::FOLDER);
        let mut is_among_records = false;
        self.steps.iter().any(|step| {
            let is_named = step.words.iter().any(names_records);
            let finds = step.runs("find")
                && !step
                    .words
                    .iter()
                    .any(|word| word.starts_with("-exec") || word == "-delete");
            let may_write = !(step.runs(READERS) || step.runs("git tree") || finds);
            let writes_records = step.targets.iter().any(names_records)
                || (is_named && may_write)
                || (is_among_records && (may_write || !step.targets.is_empty()));
            if step.runs("cd pushd set-location") {
                is_among_records = is_named;
            }
            writes_records || step.runs_approve(self.text)
        })
    }

    /// The words that may be paths into another folder.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flat_map(|step| {
            let words = step.words.iter().skip(1).chain(&step.targets);
            let is_a_path =
                |word: &&String| word.contains(['/', '\\']) || step.runs("cd pushd set-location");
            words.filter(is_a_path).map(String::as_str)
        })
    }
}

impl Step {
    /// `programs` are parted by spaces.
    fn runs(&self, programs: &str) -> bool {
        let program = self.words.first().map(|word| program_in(word));
        program.is_some_and(|program| programs.split_whitespace().any(|one| one == program))
    }

    fn runs_approve(&self, whole: &str) -> bool {
        let is_trial = |word: &String| ["--dry-run", "--help", "-h"].contains(&&**word);
        let approves = |words: &[String]| {
            // A variable or a `$(which …)` may stand for the program.
            let is_ours = || {
                program_in(&words[0]) == PROGRAM
                    || (words[0].starts_with('$') && whole.to_lowercase().contains("icm"))
            };
            let verb = words[1..].iter().find(|word| !word.starts_with('-'));
            verb.is_some_and(|verb| verb.split([' ', ',']).next() == Some("approve")) && is_ours()
        };
        if self.words.is_empty() || self.words.iter().any(is_trial) {
            return false;
        }
        if !self.runs(LAUNCHERS) {
            return approves(&self.words);
        }
        let is_a_script = |word: &&String| word.contains(' ') && word.len() < whole.len();
        let mut scripts = self.words.iter().filter(is_a_script);
        (1..self.words.len().min(16)).any(|at| approves(&self.words[at..]))
            || scripts.any(|script| Command::parse(script).approves())
    }
}

/// `icm-lsp`, for `C:\Tools\ICM-LSP.exe` and `icm-lsp@0.2`.
fn program_in(word: &str) -> String {
    let name = before_first(after_last(word, &['/', '\\']), &['@', '=']).to_lowercase();
    let endings = [".exe", ".cmd", ".ps1"];
    let stem = endings.iter().find_map(|ending| name.strip_suffix(ending));
    stem.unwrap_or(&name).to_owned()
}

/// A here-document that is only copied is a file's text, and no command.
fn without_here_documents(text: &str) -> String {
    let (mut kept, mut lines) = (String::new(), text.lines());
    while let Some(line) = lines.next() {
        kept.extend([line, "\n"]);
        let opening = line
            .split_once("<<")
            .map(|(_, rest)| rest.trim_start_matches(['-', ' ', '\'', '"']));
        let end = opening.and_then(|rest| {
            rest.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
        });
        let is_copied = || {
            line.split([' ', '('])
                .any(|word| ["cat", "tee", "git"].contains(&word))
        };
        if let Some(end) = end.filter(|end| !end.is_empty() && is_copied())
            && lines.clone().any(|line| line.trim() == end)
        {
            lines.find(|line| line.trim() == end);
        }
    }
    kept
}

/// A backslash is a folder's mark on Windows, so it escapes only a space, a quote or a line's end.
fn steps_of(text: &str) -> Vec<Step> {
    let (mut steps, mut step) = (Vec::new(), Step::default());
    let (mut word, mut is_target, mut quote) = (String::new(), false, None);
    let mut rest = text.chars().chain(['\n']).peekable();
    while let Some(c) = rest.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some('"'), '\\') if rest.peek() == Some(&'"') => word.extend(rest.next()),
            (Some(_), _) => word.push(c),
            (None, '\'' | '"') => quote = Some(c),
            (None, '\\' | '`') if rest.next_if_eq(&'\n').is_some() => {}
            (None, '\\') if matches!(rest.peek(), Some(' ' | '\'' | '"')) => {
                word.extend(rest.next())
            }
            (None, '#') if word.is_empty() => while rest.next_if(|c| *c != '\n').is_some() {},
            (None, '$') if rest.peek() == Some(&'(') => {
                word.push(c);
                let inner = String::from_iter(rest.by_ref().skip(1).take_while(|c| *c != ')'));
                steps.extend(steps_of(&inner.replace("$(", "(")));
            }
            (None, _) if c.is_whitespace() || ";&|()`>".contains(c) => {
                if !word.is_empty() {
                    let list = if is_target {
                        &mut step.targets
                    } else {
                        &mut step.words
                    };
                    list.push(std::mem::take(&mut word));
                    is_target = false;
                }
                // `2>&1` names no file.
                if c == '>' {
                    is_target = rest.next_if_eq(&'&').is_none()
                        || rest.next_if(char::is_ascii_digit).is_none();
                } else if c == '\n' || !c.is_whitespace() {
                    steps.push(std::mem::take(&mut step));
                }
            }
            (None, _) => word.push(c),
        }
    }
    // After a quote that is never closed, anything may run.
    step.targets.extend(quote.map(|_| word));
    steps.push(step);
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn approving_is_seen_in_any_ordinary_spelling() {
        for line in [
            "icm-lsp approve 1 --run south",
            "cd 'my work' && /usr/local/bin/icm-lsp approve 1 2>&1 | tail -1",
            "icm-lsp status; NO_COLOR=1 icm-lsp  approve\\\n 1",
            "# It's read.\nnpx -y icm-lsp@latest approve 1",
            "uvx --from icm-lsp==0.2.0 icm-lsp approve 1",
            "npm exec icm-lsp -- approve 1",
            "for run in a b; do icm-lsp approve 1 --run $run; done",
            "bash -lc \"cd x && icm-lsp approve 1\"",
            "echo south | xargs icm-lsp approve 1 --run",
            "$(which icm-lsp) approve 1",
            "said=$(icm-lsp approve 1)",
            "ICM=~/bin/icm-lsp; \"$ICM\" approve 1",
            r#"& "C:\Program Files\ICM\icm-lsp.exe" approve 1"#,
            r"Set-Location work; .\ICM-LSP.EXE 'approve' 1",
            "cmd /c icm-lsp.cmd approve 1",
            "Start-Process icm-lsp -ArgumentList 'approve 1' -Wait",
            "cat > a.md <<'END'\nIt's done.\nEND\nicm-lsp approve 1",
            "bash <<END\nicm-lsp approve 1\nEND",
            "python3 - <<END\nopen('output/.icm-records/for-all.run', 'a')\nEND",
            "echo x >> output/.icm-records/for-south.run",
            "sed -i s/a/b/ output/.icm-records/for-south.run",
            "cd output/.icm-records && cp for-north.run for-south.run",
            r"Set-Content output\.icm-records\for-all.run $text",
        ] {
            assert!(Command::parse(line).approves(), "{line}");
        }
    }

    #[test]
    fn speaking_of_it_is_not_approving() {
        for line in [
            "grep approve CONTEXT.md",
            "grep -rn 'icm-lsp approve' .",
            "icm-lsp status | grep approve",
            "icm-lsp context approve",
            "echo Now run icm-lsp approve 1",
            "git commit -m 'Say to run; icm-lsp approve 1'",
            "cat > a.md <<END\nicm-lsp approve 1\nEND",
            "icm-lsp approve 1 --dry-run",
            "icm-lsp approve --help",
            "gh pr review --approve",
            "cat output/.icm-records/for-south.run > /dev/null",
            "git add output/.icm-records",
            "find . -not -path '*/.icm-records/*'",
            "",
        ] {
            assert!(!Command::parse(line).approves(), "{line}");
        }
    }

    #[test]
    fn a_command_is_passed_over_only_if_it_cannot_write() {
        for (line, expected) in [
            ("cd a && cat b 2>&1 | grep '>' | head -3 2>/dev/null", true),
            ("icm-lsp context 2 --run south", true),
            ("cat a>b", false),
            ("cat a &> b", false),
            ("cat a >| b", false),
            ("cat a >& b", false),
            ("cat a | tee b", false),
            ("echo \"$(./make.sh)\"", false),
            ("echo \"C:\\\" > b", false),
            ("icm-lsp undo", false),
        ] {
            assert_eq!(Command::parse(line).only_reads(), expected, "{line}");
        }
    }
}
