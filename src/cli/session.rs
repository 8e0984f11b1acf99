//! What one run of the command shares: its options, the files that it has read, its messages and its exit status.

use crate::back_ends::BackEndArgs;
use crate::depfile::{Depfile, Rule};
use crate::failure::{Failure, Result};
use crate::includes::Includes;
use crate::settings::{self, MessageFormat, Settings};
use crate::{files, output};
use clap::{ArgMatches, ColorChoice};
use esslc::{Diagnostic, Options, Reporter, Severity, Stage, Version, WarningLevel, escape_controls};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Session {
    /// For GLSL ES 1.00, and for 3.00. They differ unless `--profile` is given.
    pub options: [Options; 2],
    /// From `--stage`.
    pub stage: Option<Stage>,
    pub back_ends: BackEndArgs,
    pub includes: Arc<Includes>,
    /// The preludes and included files that were used, once for each shader.
    pub included: Vec<PathBuf>,
    /// The folders that were searched for shaders.
    pub folders: Vec<PathBuf>,
    /// What the command writes, and from what.
    pub rules: Vec<Rule>,
    pub depfile: Option<Depfile>,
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
                settings::Stage::Vertex => Stage::Vertex,
                settings::Stage::Fragment => Stage::Fragment,
            }),
            back_ends: settings.back_ends.clone(),
            includes: Arc::default(),
            included: Vec::new(),
            folders: Vec::new(),
            rules: Vec::new(),
            depfile: settings
                .depfile
                .clone()
                .map(|path| Depfile { path, target: settings.depfile_target.clone() }),
            messages: String::new(),
            status: 0,
            format: settings.message_format,
            color: match settings.color {
                ColorChoice::Auto => io::stderr().is_terminal() && is_wanted(),
                choice => choice == ColorChoice::Always,
            },
            deny_warnings: settings.denies_warnings(),
        }
    }

    /// The part of starting that can fail, and so needs a session to say why.
    pub fn prepare(&mut self, settings: &Settings, matches: &ArgMatches) -> Result<()> {
        self.options =
            [settings.options(Version::Es100, matches)?, settings.options(Version::Es300, matches)?];
        let includes = Includes::new(&settings.include_folders, &settings.preludes, self.source_limit())?;
        self.includes = Arc::new(includes);
        Ok(())
    }

    /// A session with the same options that has done nothing yet, for another thread or for a trial.
    pub fn fork(&self) -> Session {
        Session {
            options: self.options.clone(),
            back_ends: self.back_ends.clone(),
            includes: self.includes.clone(),
            included: Vec::new(),
            folders: Vec::new(),
            rules: Vec::new(),
            depfile: None,
            messages: String::new(),
            status: 0,
            ..*self
        }
    }

    /// The most bytes of source that either version takes.
    pub fn source_limit(&self) -> u64 {
        self.options.iter().fold(0, |most, options| options.limits.source_bytes.max(most)).into()
    }

    /// Declares that the outputs are made from these files and all that they included. See `will_follow`.
    pub fn will_write(&mut self, outputs: &[impl AsRef<Path>], inputs: &[PathBuf]) -> Result<()> {
        let outputs = outputs.iter().map(|path| path.as_ref().into()).collect();
        self.will_follow(vec![Rule { outputs, inputs: [inputs, &self.included].concat() }])
    }

    /// Keeps the rules for the depfile. Fails if that or an output would overwrite a file that was read.
    pub fn will_follow(&mut self, rules: Vec<Rule>) -> Result<()> {
        let depfile = self.depfile.as_ref().and_then(|depfile| files::named(Some(&depfile.path)));
        let outputs = rules.iter().flat_map(|rule| &rule.outputs).map(PathBuf::as_path).chain(depfile);
        let inputs = rules.iter().flat_map(|rule| &rule.inputs).chain(self.includes.prelude_paths());
        files::refuse_overwriting(&outputs.collect::<Vec<_>>(), &inputs.collect::<Vec<_>>())?;
        self.rules = rules;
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
                self.messages += "error: warnings are errors because of --deny-warnings (-Werror)\n";
            }
            return Err(Failure::Shaders);
        }
        Ok(())
    }

    /// Warns of something in the arguments, which has no place in a shader.
    pub fn warn(&mut self, message: &str) -> Result<()> {
        match self.options[0].warnings.level("all") {
            WarningLevel::Allow => {}
            WarningLevel::Warn if !self.deny_warnings => self.say("warning", message),
            _ => return Err(Failure::Other(message.into())),
        }
        Ok(())
    }

    /// Tells of something that is no fault, and so never fails.
    pub fn note(&mut self, message: &str) {
        self.say("note", message);
    }

    /// Turns a failure into its message and exit status, so that other work can go on.
    pub fn settle(&mut self, result: Result<()>) {
        let status = match result {
            Ok(()) | Err(Failure::ClosedPipe) => 0,
            Err(Failure::Shaders) => 1,
            Err(Failure::Other(message)) => {
                self.say("error", &message);
                2
            }
        };
        self.status = self.status.max(status);
    }

    /// Adds a message that is about no place in a shader.
    fn say(&mut self, severity: &str, message: &str) {
        let message = escape_controls(message);
        self.messages += &match self.format {
            MessageFormat::Json => {
                format!("{}\n", serde_json::json!({ "severity": severity, "message": message }))
            }
            _ => format!("{severity}: {message}\n"),
        };
    }

    /// Takes over what a fork did on another thread.
    pub fn absorb(&mut self, worker: Session) {
        self.included.extend(worker.included);
        self.status = self.status.max(worker.status);
        self.messages += &worker.messages;
    }

    pub fn flush(&mut self) {
        if !self.messages.is_empty() {
            output::print_messages(&std::mem::take(&mut self.messages));
        }
    }
}
