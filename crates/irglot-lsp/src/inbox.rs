//! The messages that wait, so that the server can skip work that they make pointless.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{Connection, Message, RequestId};
use serde_json::{Value, json};

pub struct Inbox {
    arriving: Receiver<Message>,
    waiting: VecDeque<Message>,
}

impl Inbox {
    /// The connection hands over one message at a time, so a thread collects them during a parse.
    pub fn of(connection: &Connection) -> Self {
        let (sender, arriving) = mpsc::channel();
        let receiver = connection.receiver.clone();
        std::thread::spawn(move || receiver.into_iter().all(|message| sender.send(message).is_ok()));
        Self { arriving, waiting: VecDeque::new() }
    }

    /// The next message, if it comes within `patience`.
    pub fn next(&mut self, patience: Duration) -> Result<Message, RecvTimeoutError> {
        let next = self.waiting.pop_front().map_or_else(|| self.arriving.recv_timeout(patience), Ok);
        self.waiting.extend(self.arriving.try_iter());
        next
    }

    /// Whether a change of this file waits.
    pub fn has_change(&self, uri: &str) -> bool {
        self.notifications("textDocument/didChange").any(|params| params["textDocument"]["uri"] == uri)
    }

    /// Whether the editor has taken this request back.
    pub fn has_cancellation(&self, id: &RequestId) -> bool {
        self.notifications("$/cancelRequest").any(|params| params["id"] == json!(id))
    }

    fn notifications(&self, method: &str) -> impl Iterator<Item = &Value> {
        self.waiting.iter().filter_map(move |message| match message {
            Message::Notification(waiting) if waiting.method == method => Some(&waiting.params),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use lsp_server::Notification;

    use super::*;

    #[test]
    fn sees_what_waits_behind_a_message() {
        let (sender, arriving) = mpsc::channel();
        let mut inbox = Inbox { arriving, waiting: VecDeque::new() };
        for (method, params) in [
            ("textDocument/didChange", json!({"textDocument": {"uri": "a"}})),
            ("textDocument/didChange", json!({"textDocument": {"uri": "b"}})),
            ("$/cancelRequest", json!({"id": 7})),
        ] {
            sender.send(Notification::new(method.to_owned(), params).into()).unwrap();
        }
        inbox.next(Duration::ZERO).unwrap();
        assert_eq!(["a", "b"].map(|uri| inbox.has_change(uri)), [false, true]);
        assert_eq!([6, 7].map(|id| inbox.has_cancellation(&id.into())), [false, true]);
    }
}
