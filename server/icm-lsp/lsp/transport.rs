//! stdin and stdout, and the end of the process.
//!
//! tower-lsp stops at the first malformed message and outlives `exit`, so a guard reads stdin first. It repairs or
//! drops bad frames, and ends the process when the client is gone.

use std::io::{self, BufRead, Read, Write};
use std::pin::Pin;
use std::sync::atomic::{AtomicI32, Ordering};
use std::task::{Context, Poll, ready};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use serde_path_to_error::Segment;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc;
use tower_lsp::lsp_types::InitializeParams;

/// The largest message that is read.
const MESSAGE_BYTES: u64 = 256 << 20;
/// How long answers that are under way get, once the client has left.
const GRACE: Duration = Duration::from_millis(300);
const LENGTH: &str = "content-length:";

static EXIT_CODE: AtomicI32 = AtomicI32::new(0);

pub fn leave() -> ! {
    std::process::exit(EXIT_CODE.load(Ordering::Relaxed))
}

pub struct Input {
    frames: mpsc::UnboundedReceiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
}

impl Input {
    pub fn start() -> Self {
        let (sender, frames) = mpsc::unbounded_channel();
        thread::spawn(move || {
            guard(&mut io::stdin().lock(), |frame| _ = sender.send(frame));
            drop(sender);
            thread::sleep(GRACE);
            leave();
        });
        Self {
            frames,
            current: io::Cursor::default(),
        }
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.current.position() >= self.current.get_ref().len() as u64 {
            self.current =
                io::Cursor::new(ready!(self.frames.poll_recv(context)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}

/// Writes whole frames at once, so that the guard's own answers cannot land inside one.
#[derive(Default)]
pub struct Output(Vec<u8>);

impl AsyncWrite for Output {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.0.extend_from_slice(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        send(&std::mem::take(&mut self.0));
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}

fn send(frames: &[u8]) {
    let mut stdout = io::stdout().lock();
    if stdout
        .write_all(frames)
        .and_then(|()| stdout.flush())
        .is_err()
    {
        leave();
    }
}

fn frame(message: &Value) -> Vec<u8> {
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}

fn guard(input: &mut impl BufRead, mut forward: impl FnMut(Vec<u8>)) {
    let mut is_shut_down = false;
    while let Some(body) = read_body(input) {
        let message = match repair(&body) {
            Ok(message) => message,
            Err((id, code, reason)) => {
                tracing::warn!("dropped a message: {reason}");
                // From another thread, since the client may not read until it has finished writing.
                let answer = frame(
                    &json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": reason } }),
                );
                thread::spawn(move || send(&answer));
                continue;
            }
        };
        match message["method"].as_str() {
            Some("exit") => return EXIT_CODE.store(i32::from(!is_shut_down), Ordering::Relaxed),
            Some("shutdown") => is_shut_down = true,
            Some("initialize") => watch_parent(message["params"]["processId"].as_i64()),
            _ => {}
        }
        forward(frame(&message));
    }
}

/// The next message's bytes. Whatever comes before a `Content-Length` header is skipped.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length: Option<u64> = None;
    loop {
        let mut line = Vec::new();
        input
            .take(1 << 20)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once(LENGTH) {
            length = value
                .trim()
                .parse()
                .ok()
                .filter(|&length| length <= MESSAGE_BYTES);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            return (input.take(length).read_to_end(&mut body).ok()? as u64 == length)
                .then_some(body);
        }
    }
}

/// The message as tower-lsp can take it, or the id, code and reason of the error to answer with.
fn repair(body: &[u8]) -> Result<Value, (Value, i32, String)> {
    let parsed = serde_json::from_slice(body).or_else(|_| {
        serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(body)))
    });
    let mut message: Value =
        parsed.map_err(|error| (Value::Null, -32700, format!("not JSON: {error}")))?;
    if let Some(fields) = message.as_object_mut() {
        let takes_none = fields
            .get("method")
            .is_some_and(|method| method == "shutdown");
        fields.retain(|key, value| key != "params" || !(value.is_null() || takes_none));
    }
    if message["method"] == "initialize" {
        drop_unknown_values(&mut message["params"]);
    }
    // tower-lsp would leave such a request without an answer.
    if let (Some(method), Some(id)) = (message["method"].as_str(), message.get("id"))
        && method.starts_with("$/")
    {
        return Err((
            id.clone(),
            -32601,
            format!("there is no request `{method}`"),
        ));
    }
    let is_valid = match message.get("method") {
        Some(_) => {
            serde::Deserialize::deserialize(&message).map(|_: tower_lsp::jsonrpc::Request| ())
        }
        None => serde::Deserialize::deserialize(&message).map(|_: tower_lsp::jsonrpc::Response| ()),
    };
    let id = message
        .get("id")
        .filter(|id| (id.is_i64() || id.is_string()) && message.get("method").is_some())
        .cloned();
    is_valid.map(|()| message).map_err(|error| {
        (
            id.unwrap_or_default(),
            -32600,
            format!("not a JSON-RPC message: {error}"),
        )
    })
}

/// A newer client may offer what lsp-types has no name for, and the protocol says to pass over it.
fn drop_unknown_values(params: &mut Value) {
    while let Err(error) = serde_path_to_error::deserialize::<_, InitializeParams>(&*params) {
        let mut steps: Vec<String> = Vec::new();
        for segment in error.path() {
            match segment {
                Segment::Seq { index } => steps.push(index.to_string()),
                Segment::Map { key } => steps.push(key.clone()),
                Segment::Enum { .. } | Segment::Unknown => break,
            }
        }
        let Some(last) = steps.pop() else { return };
        let parent = params.pointer_mut(&String::from_iter(
            steps.iter().map(|step| format!("/{step}")),
        ));
        match (parent, last.parse()) {
            (Some(Value::Array(items)), Ok(index)) => drop(items.remove(index)),
            (Some(Value::Object(fields)), _) if fields.contains_key(&last) => {
                drop(fields.remove(&last))
            }
            _ => return,
        }
    }
}

/// An editor can send half of a surrogate pair, which no Rust string holds. U+FFFD takes the same one column.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| {
        text.strip_prefix("\\u")
            .and_then(|rest| u16::from_str_radix(rest.get(..4)?, 16).ok())
    };
    let (mut repaired, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        repaired += &rest[..at];
        rest = &rest[at..];
        let (kept, taken) = match unit(rest) {
            Some(0xd800..0xdc00) if matches!(unit(&rest[6..]), Some(0xdc00..0xe000)) => {
                (&rest[..12], 12)
            }
            Some(0xd800..0xe000) => ("\\ufffd", 6),
            _ if rest.starts_with("\\\\") => ("\\\\", 2),
            _ => ("\\", 1),
        };
        repaired += kept;
        rest = &rest[taken..];
    }
    repaired + rest
}

/// Ends the process when the editor's does. Its death usually closes stdin, but not if a child of it holds that open.
#[cfg(unix)]
fn watch_parent(id: Option<i64>) {
    use rustix::process::{Pid, getppid, test_kill_process};
    let is_alive = |editor: Pid| test_kill_process(editor) != Err(rustix::io::Errno::SRCH);
    // In a container the editor's id names no process here, and says nothing.
    let Some(editor) = id
        .and_then(|id| Pid::from_raw(id.try_into().ok().filter(|&id| id > 0)?))
        .filter(|editor| is_alive(*editor))
    else {
        return;
    };
    let is_parent = getppid() == Some(editor);
    thread::spawn(move || {
        while is_alive(editor) && (!is_parent || getppid() == Some(editor)) {
            thread::sleep(Duration::from_secs(1));
        }
        leave();
    });
}

#[cfg(not(unix))]
fn watch_parent(_: Option<i64>) {}
