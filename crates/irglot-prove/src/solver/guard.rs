//! Sees to it that a solver leaves no process behind.

use std::process::{Child, Command};

/// A shell that leads a process group of its own, and ends that group when its input closes.
///
/// The input closes when the guard is dropped, and also when irglot is killed. The group holds the solver and
/// whatever that starts, as a wrapper script does.
pub(super) struct Guard(Child);

impl Guard {
    /// Starts a guard, and makes `solver` start in its group.
    #[cfg(unix)]
    pub fn over(solver: &mut Command) -> Option<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        let guard =
            Self(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?);
        solver.process_group(guard.0.id().try_into().ok()?);
        Some(guard)
    }

    #[cfg(not(unix))]
    pub fn over(_: &mut Command) -> Option<Self> {
        None
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the input first.
        _ = self.0.wait();
    }
}
