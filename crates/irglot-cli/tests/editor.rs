//! The language server, as a real editor uses it.

use std::path::Path;
use std::process::{Command, Stdio};

#[test]
fn neovim_gets_its_answers() {
    let folder = tempfile::tempdir().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/editor/neovim.lua");
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/editors.md");
    let own = Path::new(env!("CARGO_BIN_EXE_irglot")).parent().unwrap().to_owned();
    let others = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others))).unwrap();
    let run = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "-c", "lua dofile(os.getenv('SCRIPT'))", "-c", "cquit"])
        .envs([("SCRIPT", script), ("MANUAL", manual)])
        .env("PATH", path)
        .envs([
            ("FOLDER", folder.path()),
            ("XDG_CACHE_HOME", folder.path()),
            ("XDG_STATE_HOME", folder.path()),
        ])
        .stdin(Stdio::null())
        .output();
    match run {
        Ok(output) => assert_eq!(String::from_utf8_lossy(&output.stdout), "passed", "{output:?}"),
        Err(error) if std::env::var_os("CI").is_none() || !cfg!(target_os = "linux") => {
            eprintln!("skipped, as Neovim did not start: {error}")
        }
        Err(error) => panic!("CI needs Neovim: {error}"),
    }
}
