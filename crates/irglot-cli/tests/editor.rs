//! The language server, as a real editor uses it.

use std::process::{Command, Stdio};

#[test]
fn neovim_gets_its_answers() {
    let folder = tempfile::tempdir().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/editor/neovim.lua");
    let run = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "-c", "lua dofile(os.getenv('SCRIPT'))", "-c", "cquit"])
        .envs([("SCRIPT", script), ("IRGLOT", env!("CARGO_BIN_EXE_irglot"))])
        .envs([
            ("FOLDER", folder.path()),
            ("XDG_CACHE_HOME", folder.path()),
            ("XDG_STATE_HOME", folder.path()),
        ])
        .stdin(Stdio::null())
        .output();
    match run {
        Ok(output) => assert_eq!(String::from_utf8_lossy(&output.stdout), "passed", "{output:?}"),
        Err(error) if std::env::var_os("CI").is_none() => {
            eprintln!("skipped, as Neovim did not start: {error}")
        }
        Err(error) => panic!("CI needs Neovim: {error}"),
    }
}
