//! What one run of the command shares: its options, its messages and its exit status.

use crate::args::{self, MessageFormat, Settings};
use crate::back_ends::BackEndArgs;
use crate::failure::{Failure, Result};
use crate::output;
use clap::ColorChoice;
use esslc::{Diagnostic, Options, Reporter, Severity, Stage, Version, escape_controls};
use std::io::{self, IsTerminal};

#[derive(Clone)]
pub struct Session {
    /// For GLSL ES 1.00, and for 3.00. They differ unless `--profile` is given.
    pub options: [Options; 2],
    /// From `--stage`.
    pub stage: Option<Stage>,
    pub back_ends: BackEndArgs,
    /// What is waiting to go to standard error. Only a `Reporter` and `say` add to it, and both escape.
    messages: String,
    /// The worst exit status earned so far.
    pub status: u8,
    pub format: MessageFormat,
    color: bool,
    deny_warnings: bool,
}

impl Session {
    pub fn new(settings: &Settings) -> Session {
        let is_wanted = || {
            std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
        };
        Session {
            options: Default::default(),
            stage: settings.stage.map(|stage| match stage {
                args::Stage::Vertex => Stage::Vertex,
                args::Stage::Fragment => Stage::Fragment,
            }),
            back_ends: settings.back_ends.clone(),
            messages: String::new(),
            status: 0,
            format: settings.message_format,
            color: match settings.color {
                ColorChoice::Auto => io::stderr().is_terminal() && is_wanted(),
                choice => choice == ColorChoice::Always,
            },
            deny_warnings: settings.deny_warnings,
        }
    }

    pub fn choose_options(&mut self, settings: &Settings) -> Result<()> {
        self.options = [settings.options(Version::Es100)?, settings.options(Version::Es300)?];
        Ok(())
    }

    pub fn options_for(&self, version: Version) -> &Options {
        &self.options[usize::from(version > Version::Es100)]
    }

    /// Fails if any of the diagnostics is an error, or a denied warning.
    pub fn report(&mut self, reporter: &Reporter, diagnostics: &[Diagnostic]) -> Result<()> {
        for diagnostic in diagnostics {
            self.messages += &match self.format {
                MessageFormat::Human => reporter.human(diagnostic, self.color),
                MessageFormat::Short => reporter.short(diagnostic),
                MessageFormat::Json => reporter.json(diagnostic),
            };
        }
        if diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error) {
            return Err(Failure::Shaders);
        }
        if self.deny_warnings && !diagnostics.is_empty() {
            if self.format == MessageFormat::Human {
                self.messages += "error: warnings are errors because of --deny-warnings\n";
            }
            return Err(Failure::Shaders);
        }
        Ok(())
    }

    /// Warns of something in the arguments, which has no place in a shader.
    pub fn warn(&mut self, message: &str) -> Result<()> {
        if self.deny_warnings {
            return Err(Failure::Other(message.into()));
        }
        self.say(Severity::Warning, message);
        Ok(())
    }

    /// Turns a failure into its message and exit status, so that other work can go on.
    pub fn settle(&mut self, result: Result<()>) {
        let status = match result {
            Ok(()) | Err(Failure::ClosedPipe) => 0,
            Err(Failure::Shaders) => 1,
            Err(Failure::Other(message)) => {
                self.say(Severity::Error, &message);
                2
            }
        };
        self.status = self.status.max(status);
    }

    /// Adds a message that is about no place in a shader.
    fn say(&mut self, severity: Severity, message: &str) {
        let message = escape_controls(message);
        self.messages += &match self.format {
            MessageFormat::Json => {
                format!("{}\n", serde_json::json!({ "severity": severity.to_string(), "message": message }))
            }
            _ => format!("{severity}: {message}\n"),
        };
    }

    /// Takes over the messages and the status of a copy that worked on another thread.
    pub fn absorb(&mut self, worker: &Session) {
        self.status = self.status.max(worker.status);
        self.messages += &worker.messages;
    }

    pub fn flush(&mut self) {
        if !self.messages.is_empty() {
            output::print_messages(&std::mem::take(&mut self.messages));
        }
    }
}
