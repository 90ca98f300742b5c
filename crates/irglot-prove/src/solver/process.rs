//! A running solver, which may hang, die or babble at any moment.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use irglot_syntax::limits;

use super::guard::Guard;
use crate::search::Cause;

/// A child process with threads on its pipes, so that neither reading nor writing can block past a deadline.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    lines: Receiver<String>,
    _guard: Option<Guard>,
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self, Cause> {
        let guard = Guard::over(&mut command);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = child.map_err(|error| Cause::Solver(format!("could not be started: {error}")))?;
        let (input, scripts) = mpsc::channel::<String>();
        let (output, lines) = mpsc::sync_channel(16);
        if let Some(mut stdin) = child.stdin.take() {
            thread::spawn(move || scripts.iter().try_for_each(|script| stdin.write_all(script.as_bytes())));
        }
        if let Some(stdout) = child.stdout.take() {
            thread::spawn(move || {
                let mut reader = BufReader::new(stdout);
                loop {
                    let mut line = Vec::new();
                    let read =
                        reader.by_ref().take(limits::SOLVER_ANSWER_BYTES as u64).read_until(b'\n', &mut line);
                    if !matches!(read, Ok(1..))
                        || output.send(String::from_utf8_lossy(&line).into_owned()).is_err()
                    {
                        break;
                    }
                }
            });
        }
        Ok(Self { child, input, lines, _guard: guard })
    }

    /// Sends `script`, and waits for one word or one balanced expression.
    pub fn ask(&mut self, script: String, deadline: Instant) -> Result<String, Cause> {
        // If the writer has stopped the solver is gone, which reading will find out.
        _ = self.input.send(script);
        let mut answer = String::new();
        let mut depth = 0;
        while depth > 0 || answer.trim_end().is_empty() {
            let line = match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => return Err(Cause::Timeout),
                Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_death()),
            };
            depth += line.matches('(').count() as isize - line.matches(')').count() as isize;
            answer += if answer.is_empty() { line.trim_start() } else { &line };
            if answer.len() >= limits::SOLVER_ANSWER_BYTES {
                return Err(Cause::Solver("gave an answer without end".to_owned()));
            }
            if Instant::now() > deadline {
                return Err(Cause::Timeout);
            }
        }
        Ok(answer.trim_end().to_owned())
    }

    /// The exit status follows the end of the output by a moment.
    fn cause_of_death(&mut self) -> Cause {
        for _ in 0..100 {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Cause::Solver(format!("died ({status})"));
            }
            thread::sleep(Duration::from_millis(5));
        }
        Cause::Solver("closed its output".to_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
