//! The words by which authors mark parts, columns and intent, in the main European languages.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Text reduced to lower-case words without accents, so that markup, punctuation and emoji do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(String);

impl Words {
    pub fn new(text: &str) -> Self {
        let mut words = String::with_capacity(text.len());
        let mut add = |c: char| match c {
            '\'' | '’' => {}
            c if c.is_ascii_alphanumeric() => words.push(c.to_ascii_lowercase()),
            c if !c.is_ascii() && is_combining_mark(c) => {}
            c if !c.is_ascii() && c.is_alphanumeric() => words.extend(c.to_lowercase()),
            _ if words.is_empty() || words.ends_with(' ') => {}
            _ => words.push(' '),
        };
        if text.is_ascii() {
            text.chars().for_each(&mut add)
        } else {
            text.nfd().for_each(&mut add)
        }
        words.truncate(words.trim_end().len());
        Self(words)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split(' ').filter(|word| !word.is_empty())
    }

    /// The words without the numbers that open a heading, if any are left.
    pub fn unnumbered(&self) -> &str {
        let mut rest = self.as_str();
        while let Some((_, after)) = rest
            .split_once(' ')
            .filter(|(first, _)| first.bytes().all(|b| b.is_ascii_digit()))
        {
            rest = after;
        }
        rest
    }

    /// Whether any of the phrases stands here as whole words.
    pub fn has(&self, phrases: &[&str]) -> bool {
        let mut rest = self.as_str();
        while !rest.is_empty() {
            if phrases.iter().any(|phrase| after(rest, phrase).is_some()) {
                return true;
            }
            rest = rest.split_once(' ').map_or("", |(_, rest)| rest);
        }
        false
    }

    pub fn starts(&self, phrases: &[&str]) -> bool {
        phrases
            .iter()
            .any(|phrase| after(self.as_str(), phrase).is_some())
    }

    /// Whether there is no word but these.
    pub fn only(&self, words: &[&str]) -> bool {
        self.iter().all(|word| words.contains(&word))
    }
}

/// The words that follow `phrase`, if `words` starts with it.
fn after<'a>(words: &'a str, phrase: &str) -> Option<&'a str> {
    if words.as_bytes().first() != phrase.as_bytes().first() {
        return None;
    }
    let rest = words.strip_prefix(phrase)?;
    if rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix(' ')
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Inputs,
    Process,
    Outputs,
    Checkpoints,
    Audit,
}

impl PartKind {
    pub const ALL: [Self; 5] = [
        Self::Inputs,
        Self::Process,
        Self::Checkpoints,
        Self::Audit,
        Self::Outputs,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Inputs => "Inputs",
            Self::Process => "Process",
            Self::Outputs => "Outputs",
            Self::Checkpoints => "Checkpoints",
            Self::Audit => "Audit",
        }
    }

    #[rustfmt::skip]
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Inputs => &[
                "inputs", "input", "reads", "entradas", "entrada", "insumos", "entrees", "entree", "eingaben",
                "eingabe", "ingressi", "ingresso", "invoer", "wejscia", "wejscie", "indata",
                "dentree", "wejsciowe", "вход", "входы", "входные",
            ],
            Self::Process => &[
                "process", "procedure", "steps", "instructions", "workflow", "runs", "does", "execution", "processo",
                "proceso", "processus", "prozess", "ablauf", "proces", "procedimento", "procedimiento",
                "method", "procedura", "процесс",
            ],
            Self::Outputs => &[
                "outputs", "output", "writes", "produces", "deliverables", "saidas", "saida", "salidas", "salida",
                "sorties", "sortie", "ausgaben", "ausgabe", "uscite", "uscita", "uitvoer", "wyjscia", "wyjscie",
                "utdata", "wyjsciowe", "выход", "выходы", "выходные",
            ],
            Self::Checkpoints => &["checkpoints", "checkpoint"],
            Self::Audit => &["audit", "auditoria"],
        }
    }

    /// The part that a heading or a bold label opens. `Input scope` opens one; `Input validation` does not.
    pub fn of(title: &str) -> Option<Self> {
        #[rustfmt::skip]
        const BEFORE: &[&str] = &[
            "required", "expected", "stage", "primary", "optional", "the", "context", "working", "upstream", "external",
            "key", "main", "layer 3", "layer 4", "datos de", "dados de", "donnees de", "donnees", "dati di", "dane",
            "i", "ii", "iii", "iv", "v", "a", "b", "c", "d",
        ];
        #[rustfmt::skip]
        const TAILS: &[&str] = &[
            "scope", "contract", "files", "file", "sources", "table", "from", "for", "to", "required", "artifacts",
            "documents", "rules", "location", "layer", "de", "do", "da", "du", "steps", "data", "material",
            "materials", "overview", "данные",
        ];
        let head = Words::new(
            title
                .split(['(', ':', '—', '–'])
                .next()?
                .split(" - ")
                .next()?,
        );
        let words = head.unnumbered();
        let words = BEFORE
            .iter()
            .find_map(|word| after(words, word))
            .unwrap_or(words);
        let (first, tail) = words.split_once(' ').unwrap_or((words, ""));
        let kind = Self::ALL
            .into_iter()
            .find(|kind| kind.words().contains(&first))?;
        let is_mixed = kind == Self::Inputs && head.has(Self::Outputs.words());
        let fits = tail.is_empty()
            || first.ends_with("puts")
            || TAILS.iter().any(|word| after(tail, word).is_some());
        (fits && !is_mixed).then_some(kind)
    }
}

pub const STAGE: &[&str] = &[
    "stage", "stages", "step", "phase", "etapa", "estágio", "estagio", "fase", "étape", "stufe",
];

pub const NOT: &[&str] = &[
    "not", "dont", "never", "nao", "nunca", "no", "nicht", "nie", "ne", "non", "niet",
];
#[rustfmt::skip]
pub const READING: &[&str] = &[
    "load", "loaded", "read", "open", "use", "include", "consult", "look", "pull", "needed", "required", "need",
    "input", "inputs", "access", "carregar", "carregue", "ler", "leia", "cargar", "cargues", "leer", "leas", "laden",
    "lesen", "lezen", "charge", "charger", "lire", "caricare", "leggere",
];
#[rustfmt::skip]
pub const SKIP: &[&str] = &[
    "skip", "ignore", "exclude", "excluded", "excludes", "excluding", "exclusions", "except", "avoid", "ignorar",
];
pub const OFF_LIMITS: &[&str] = &[
    "out of scope",
    "forbidden",
    "off limits",
    "nothing from",
    "instead of",
    "rather than",
];
/// After "do not load" or "skip", these mean what is not listed.
pub const THE_REST: &[&str] = &["else", "rest", "more", "beyond", "unlisted"];

/// A remark that, standing alone beside a path, says not to read it.
#[rustfmt::skip]
pub const NOT_THIS: &[&str] = &[
    "do", "not", "dont", "never", "skip", "ignore", "load", "loaded", "read", "open", "it", "this", "these", "here",
];

/// The file may be absent.
#[rustfmt::skip]
pub const IF_PRESENT: &[&str] = &[
    "if present", "when present", "where present", "it exists", "they exist", "one exists",
    "any exist", "if available", "when available", "if provided", "when provided", "if supplied",
    "if applicable", "if configured", "if used", "if absent", "create if", "created if", "not exist",
    "doesnt exist", "may be absent", "may be missing", "may be empty", "if found", "if you have", "se existir",
    "se houver", "si existe", "sil existe", "si present", "falls vorhanden", "wenn vorhanden", "se presente",
    "si disponible", "se disponivel", "sofern vorhanden", "indien aanwezig", "se disponibile",
];
pub const OPTIONAL: &[&str] = &[
    "optional",
    "optionally",
    "opcional",
    "optionnel",
    "facultatif",
    "opzionale",
    "optioneel",
    "opcjonalnie",
];
/// In a clause that opens with "if" or "when", these make it about whether the file is there.
pub const EXISTING: &[&str] = &[
    "exists",
    "exist",
    "is there",
    "are there",
    "there is",
    "there are",
    "one",
    "given",
    "attached",
];

/// A row with this label is a person's to supply.
pub const PERSON: &[&str] = &["user", "human", "person", "input", "upload", "usuario"];
/// The file lies in the project that a run works on.
#[rustfmt::skip]
pub const OTHER_PROJECT: &[&str] = &[
    "repo", "repository", "codebase", "target project", "your project", "clients project",
];

/// Someone makes the file later.
#[rustfmt::skip]
pub const MADE_LATER: &[&str] = &[
    "written by", "written at", "written during", "written in stage", "generated by", "generated at",
    "generated during", "generated from", "auto generated", "created by", "created at", "created during", "created on",
    "created in", "created when", "produced by", "made by", "provided by", "supplied by", "uploaded", "user provided",
    "user supplied", "user provides", "dropped", "drops", "you write", "you create", "copied from", "gitignored",
    "at runtime", "from the user", "user writes", "attached", "not yet", "created later", "first run", "creates this",
    "pasted",
];

/// The row is read only when work comes back from a later stage.
#[rustfmt::skip]
pub const REVISION: &[&str] = &[
    "revision", "revisions", "revising", "loop", "loopback", "rework", "rerun", "reruns", "re run", "re runs", "retry",
    "iteration", "iterating", "sent back", "returning", "re entry", "previous run", "prior run", "last run",
    "later rounds", "second pass", "second round", "previously", "past", "earlier runs", "previous runs", "revisao",
];

/// The file is to be imitated.
#[rustfmt::skip]
pub const IMITATE: &[&str] = &[
    "as the style guide", "as a style guide", "as style guide", "as a style reference", "as the style reference",
    "as style reference", "as a template", "as the template", "as a model for", "imitate", "emulate", "mimic",
    "copy the style", "copy its style", "match its style",
];

/// A name in this sentence is made up, or a thing of the past.
#[rustfmt::skip]
pub const SUPPOSING: &[&str] = &[
    "e g", "eg", "example", "examples", "such as", "for instance", "like", "format", "named", "names", "naming",
    "formerly", "renamed", "removed", "was", "old", "replaces",
];
/// A stage in this sentence may be still to come.
pub const PLANNED: &[&str] = &["future", "planned", "todo", "tbd", "not yet", "coming soon"];
pub const ADDING: &[&str] = &["create", "add", "new"];

pub const REFERENCE: &[&str] = &[
    "layer 3",
    "l3",
    "camada 3",
    "reference",
    "references",
    "shared resources",
    "referencia",
    "referenz",
];
pub const WORKING: &[&str] = &[
    "layer 4", "l4", "camada 4", "working", "previous", "this run",
];

/// Words that join the paths of one list.
pub const JOINING: &[&str] = &[
    "and", "or", "plus", "then", "load", "read", "also", "e", "y", "et", "und", "ou", "o",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_part_by_any_spelling() {
        for title in [
            "INPUTS",
            "Input",
            "2. Input scope",
            "📥 **Inputs** (From Stage 01)",
            "Entradas",
            "Données d'entrée",
            "I. Inputs",
            "Input Data",
            "Вход",
        ] {
            assert_eq!(PartKind::of(title), Some(PartKind::Inputs), "{title}");
        }
        for title in ["Output Contract", "Saídas", "4. Expected deliverables"] {
            assert_eq!(PartKind::of(title), Some(PartKind::Outputs), "{title}");
        }
        for title in ["Input validation", "Stage 05: Output", "Inputs and outputs"] {
            assert_eq!(PartKind::of(title), None, "{title}");
        }
    }
}
