//! The engine behind the `icm-lsp` binary.
//!
//! This library is an implementation detail. What stays stable is the command line, its JSON and the protocol.
//! A module imports only those listed before it; `docs/architecture.md` says what each is for.

#![cfg_attr(test, allow(clippy::disallowed_methods))]

pub mod words;

pub mod limits;

pub mod error;

pub mod text;

pub mod path;

pub mod disk;

pub mod tokens;

pub mod config;

pub mod syntax;

pub mod model;

pub mod reading;

pub mod index;

pub mod workspace;

pub mod context;

pub mod runs;

pub mod trace;

pub mod receipts;

pub mod history;

pub mod review;

pub mod edit;

pub mod rules;

pub mod guards;

pub mod ide;

#[cfg(test)]
mod testing;
