//! The server, through the protocol. `tests/editor` drives it from a real editor.

mod names;
mod session;
mod suggestions;

use std::collections::VecDeque;
use std::thread::JoinHandle;

use lsp_server::{Connection, Message, Notification, Request};
use serde_json::{Value, from_value, json};

use crate::client::Client;
use crate::text::{Text, Unit};
use crate::{Settings, server};

/// Marks the cursor in a text.
const CURSOR: char = '‸';

/// A client with one open file.
struct Editor {
    connection: Connection,
    server: JoinHandle<Option<bool>>,
    notifications: VecDeque<Notification>,
    requests: i32,
    uri: String,
    version: u32,
    text: Text,
    cursor: Value,
}

impl Editor {
    /// An editor that counts in UTF-16, with a file in no project.
    fn with(name: &str, marked: &str) -> Self {
        let nesting = json!({"hierarchicalDocumentSymbolSupport": true});
        Self::start(
            &format!("file:///nowhere/{name}"),
            marked,
            json!({"textDocument": {"documentSymbol": nesting}}),
        )
    }

    fn start(uri: &str, marked: &str, capabilities: Value) -> Self {
        let (connection, servers_end) = Connection::memory();
        let unit = Client::of(&capabilities).unit;
        let text = Text::new(&marked.replace(CURSOR, ""), unit);
        let mut editor = Self {
            connection,
            server: std::thread::spawn(move || server::run(&servers_end, Settings::default()).ok()),
            notifications: VecDeque::new(),
            requests: 0,
            uri: uri.to_owned(),
            version: 0,
            cursor: json!(text.position(marked.find(CURSOR).unwrap_or(0))),
            text,
        };
        let about = editor.request("initialize", json!({"capabilities": capabilities})).unwrap();
        assert_eq!(
            about["capabilities"]["positionEncoding"],
            if unit == Unit::Utf8 { "utf-8" } else { "utf-16" }
        );
        editor.notify("initialized", json!({}));
        let item = json!({"uri": uri, "languageId": "", "version": 0, "text": editor.content()});
        editor.notify("textDocument/didOpen", json!({"textDocument": item}));
        editor
    }

    fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.to_owned(), params).into()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.requests += 1;
        let request = Request::new(self.requests.into(), method.to_owned(), params);
        self.connection.sender.send(request.into()).unwrap();
        loop {
            match self.connection.receiver.recv().unwrap() {
                Message::Response(response) => {
                    return response.error.map_or(Ok(response.result.into()), |error| Err(error.message));
                }
                Message::Notification(notification) => self.notifications.push_back(notification),
                Message::Request(_) => {}
            }
        }
    }

    /// Asks about the cursor's place.
    fn try_ask(&mut self, method: &str, mut params: Value) -> Result<Value, String> {
        params["textDocument"] = json!({"uri": self.uri});
        params["position"] = self.cursor.clone();
        self.request(&format!("textDocument/{method}"), params)
    }

    fn ask(&mut self, method: &str) -> Value {
        self.try_ask(method, json!({"context": {"includeDeclaration": false}})).unwrap()
    }

    /// The next notification of this kind.
    fn told(&mut self, method: &str) -> Value {
        loop {
            let earlier = self.notifications.pop_front().map(Message::from);
            match earlier.unwrap_or_else(|| self.connection.receiver.recv().unwrap()) {
                Message::Notification(told) if told.method == method => return told.params,
                _ => {}
            }
        }
    }

    /// The code and the text of each diagnostic of the present version.
    fn diagnostics(&mut self) -> Vec<String> {
        loop {
            let published = self.told("textDocument/publishDiagnostics");
            if published["version"] == self.version {
                let describe = |found: &Value| {
                    format!("{} {}", found["code"].as_str().unwrap_or("project"), self.slice(&found["range"]))
                };
                return list(&published["diagnostics"]).iter().map(describe).collect();
            }
        }
    }

    fn content(&self) -> String {
        String::from_utf8(self.text.to_bytes()).unwrap()
    }

    fn slice(&self, range: &Value) -> String {
        self.content()[self.text.span(from_value(range.clone()).unwrap()).range()].to_owned()
    }

    /// Makes a server's edits, and tells it.
    fn apply(&mut self, edits: &Value) -> String {
        for edit in list(edits).iter().rev() {
            let change = json!({"range": edit["range"], "text": edit["newText"]});
            let span = self.text.span(from_value(edit["range"].clone()).unwrap());
            self.text.replace(span, edit["newText"].as_str().unwrap());
            self.version += 1;
            let item = json!({"uri": self.uri, "version": self.version});
            self.notify("textDocument/didChange", json!({"textDocument": item, "contentChanges": [change]}));
        }
        self.content()
    }

    /// The text after a rename.
    fn rename(&mut self, name: &str) -> Result<String, String> {
        let edit = self.try_ask("rename", json!({"newName": name}))?;
        Ok(self.apply(&edit["changes"][&self.uri]))
    }

    fn hover(&mut self) -> String {
        self.ask("hover")["contents"]["value"].as_str().unwrap().to_owned()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
