//! One version as a file: a line of JSON, and then the output's own bytes.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::disk::Disk;
use crate::limits;
use crate::text::Encoding;

const FORMAT: u32 = 1;
const LONGEST_HEADER: u64 = 512;
/// In the year 2106. No later time is stored, so that any can be shown.
const LAST_SECOND: u64 = u32::MAX as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Author {
    Agent,
    Person,
    Unknown,
}

impl Author {
    pub fn name(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Person => "person",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Header {
    version: u32,
    pub by: Author,
    /// Whether the agent wrote all of it, and did not only change what was there.
    pub whole: bool,
    /// Whether a person has approved it. Such a version is never dropped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    /// In seconds since 1970.
    time: u64,
    bytes: u64,
}

impl Header {
    pub fn new(by: Author, whole: bool, time: SystemTime, bytes: &[u8]) -> Self {
        let since = time.duration_since(SystemTime::UNIX_EPOCH);
        Self {
            version: FORMAT,
            by,
            whole,
            approved: false,
            time: since.unwrap_or_default().as_secs().min(LAST_SECOND),
            bytes: bytes.len() as u64,
        }
    }

    pub fn followed_by(self, bytes: &[u8]) -> Vec<u8> {
        let line = serde_json::to_vec(&self).expect("a header has only numbers and words");
        [&line, b"\n".as_slice(), bytes].concat()
    }
}

pub struct Version<'a> {
    disk: &'a dyn Disk,
    pub number: u32,
    pub(super) header: Header,
    pub(super) file: PathBuf,
    /// Where in the file the output's bytes start.
    start: usize,
}

impl<'a> Version<'a> {
    /// It is `InvalidData` if the file is damaged, cut short, or of a later format.
    pub(super) fn open(disk: &'a dyn Disk, number: u32, file: &Path) -> io::Result<Self> {
        let (opened, length) = disk.open(file)?;
        let mut line = Vec::new();
        let start = BufReader::new(opened.take(LONGEST_HEADER)).read_until(b'\n', &mut line)?;
        let is_sound = |header: &Header| {
            header.version == FORMAT
                && header.time <= LAST_SECOND
                && header.bytes <= limits::FILE_BYTES
                && header.bytes + start as u64 == length
        };
        let header = serde_json::from_slice(&line).ok().filter(is_sound);
        Ok(Self {
            disk,
            number,
            header: header.ok_or(io::ErrorKind::InvalidData)?,
            file: file.to_owned(),
            start,
        })
    }

    pub fn by(&self) -> Author {
        self.header.by
    }

    pub fn is_all_the_agents(&self) -> bool {
        self.header.whole
    }

    /// When it was saved.
    pub fn time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(self.header.time)
    }

    pub fn was_kept_after(&self, time: SystemTime) -> bool {
        self.disk
            .modified(&self.file)
            .is_some_and(|kept| kept > time)
    }

    /// Exactly as they were saved.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let stored = self.disk.read(&self.file).ok()?;
        stored.get(self.start..).map(Vec::from)
    }

    pub fn holds(&self, bytes: &[u8]) -> bool {
        self.header.bytes == bytes.len() as u64 && self.bytes().is_some_and(|own| own == bytes)
    }

    pub fn text(&self) -> Option<String> {
        Encoding::decode(self.bytes()?).map(|(text, _)| text)
    }
}
