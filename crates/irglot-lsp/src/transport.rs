//! Messages on standard input and output. Unlike `Connection::stdio`, this outlives one that is malformed.

use std::io::{self, BufRead, Write};
use std::thread::{self, JoinHandle};

use lsp_server::{Connection, ErrorCode, Message};
use serde_json::json;

/// The server's end, and the thread that writes until that is dropped.
pub fn stdio() -> (Connection, JoinHandle<io::Result<()>>) {
    let (server, Connection { sender, receiver }) = Connection::memory();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(message)) = next_message(&mut input, &mut io::stdout())
            && sender.send(message).is_ok()
        {}
    });
    let writer = thread::spawn(move || {
        receiver.into_iter().try_for_each(|message| message.write(&mut io::stdout().lock()))
    });
    (server, writer)
}

/// Answers each malformed message before it with an error.
fn next_message(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<Option<Message>> {
    loop {
        match Message::read(input) {
            Err(fault) if fault.kind() == io::ErrorKind::InvalidData => {
                // `Response` cannot have the `null` id that this needs.
                let error = json!({"code": ErrorCode::ParseError as i32, "message": fault.to_string()});
                let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
                output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
                output.flush()?;
            }
            other => return other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_message_gets_an_error_and_the_next_is_read() {
        let framed = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let (input, mut output) = (framed("{oops") + &framed(r#"{"method": "exit"}"#), Vec::new());
        let message = next_message(&mut input.as_bytes(), &mut output).unwrap();
        assert!(matches!(message, Some(Message::Notification(told)) if told.method == "exit"));
        assert!(String::from_utf8(output).unwrap().contains(r#""id":null,"error":{"code":-32700"#));
    }
}
