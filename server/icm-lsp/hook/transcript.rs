//! What the model got, from the transcripts that Claude Code keeps: a file for the conversation, and one for each
//! subagent. They hold what no hook is told of, such as an attached file, so nothing has to be done on a read.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::transcript_rows::Rows;
use icm_core::limits;
use icm_core::receipts::Conversation;

/// Rows reach the disk about a tenth of a second late. A transcript that has been still for this long lacks none.
const STILL: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(5);

/// All that the model had when it made a call. If that cannot be known, the conversation is an unwatched one.
pub fn read(transcript: Option<&Path>, agent: Option<&str>, call: Option<&str>) -> Conversation {
    transcript
        .and_then(|main| gather(main, agent, call).ok())
        .unwrap_or_default()
}

fn gather(main: &Path, agent: Option<&str>, call: Option<&str>) -> io::Result<Conversation> {
    let folder = main.with_extension("").join("subagents");
    let own = agent.map_or(main.to_owned(), |id| {
        folder.join(format!("agent-{id}.jsonl"))
    });
    let mut room = limits::TRANSCRIPT_BYTES;
    let mut rows = follow(&own, call, &mut room)?;
    if agent.is_some() {
        rows.add(follow(main, None, &mut room));
    }
    let subagents = newest_first(&folder);
    // A conversation that is forked leaves its subagents' transcripts behind.
    rows.has_gaps |= rows.subagents > subagents.len();
    for file in subagents.iter().filter(|file| **file != own) {
        let mut theirs = follow(file, None, &mut room);
        // One subagent gets what another has read only by way of a report, and each may work on its own run.
        if let (Ok(theirs), Some(_)) = (&mut theirs, agent) {
            theirs.fade_from(0);
        }
        rows.add(theirs);
    }
    Ok(rows.finish())
}

fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files = Vec::from_iter(entries.map(|entry| entry.path()));
    files.retain(|file| file.extension().is_some_and(|ending| ending == "jsonl"));
    files.sort_by_cached_key(|file| age(file));
    files
}

fn age(file: &Path) -> Option<Duration> {
    let modified = fs::metadata(file).ok()?.modified().ok()?;
    // A clock that is ahead must not keep every hook waiting.
    Some(modified.elapsed().unwrap_or_else(|ahead| ahead.duration()))
}

/// Reads one transcript up to a call, and waits for that while rows are still coming. It uses up some `room`.
fn follow(file: &Path, call: Option<&str>, room: &mut u64) -> io::Result<Rows> {
    let started = Instant::now();
    while call.is_some() && is_about_to_begin(file) && started.elapsed() < STILL {
        std::thread::sleep(PAUSE);
    }
    // To open a pipe would wait for ever.
    let found = fs::metadata(file)?;
    if !found.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let skipped = found.len().saturating_sub(*room);
    *room -= found.len() - skipped;
    let mut reader = BufReader::with_capacity(1 << 17, File::open(file)?);
    reader.seek(SeekFrom::Start(skipped))?;
    let (mut rows, mut line) = (Rows::until(call), Vec::new());
    rows.has_gaps = skipped > 0;
    loop {
        let is_still = age(file).is_none_or(|age| age >= STILL);
        while !rows.has_met_call && reader.read_until(b'\n', &mut line)? > 0 {
            if line.ends_with(b"\n") {
                rows.take(&line);
                line.clear();
            }
        }
        if call.is_none() || rows.has_caught_up() || (is_still && !rows.awaits_a_result()) {
            return Ok(rows);
        }
        if started.elapsed() >= LONGEST_WAIT {
            rows.has_gaps = true;
            return Ok(rows);
        }
        std::thread::sleep(PAUSE);
    }
}

/// The first rows are late too. With transcripts turned off, the host does not make their folder.
fn is_about_to_begin(file: &Path) -> bool {
    let mut folders = file.ancestors().skip(1);
    let of_project =
        folders.find(|folder| folder.parent().is_some_and(|all| all.ends_with("projects")));
    !file.exists() && of_project.is_some_and(Path::exists)
}
