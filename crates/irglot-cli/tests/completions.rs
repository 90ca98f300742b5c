//! The completion script, as a shell uses it.

#![cfg(unix)]

use std::process::Command;

#[test]
fn bash_completes_commands_and_flags() {
    let script = r#"
        eval "$("$IRGLOT" completions bash)"
        COMP_WORDS=(irglot fm) COMP_CWORD=1
        _irglot irglot fm irglot && echo "${COMPREPLY[@]}"
        COMP_WORDS=(irglot print --gen) COMP_CWORD=2
        _irglot irglot --gen print && echo "${COMPREPLY[@]}"
    "#;
    let output =
        Command::new("bash").args(["-c", script]).env("IRGLOT", env!("CARGO_BIN_EXE_irglot")).output();
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), "fmt\n--generic\n");
}
