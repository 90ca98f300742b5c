//! The message loop.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::file::File;
use crate::inbox::Inbox;
use crate::text::{Text, Unit};
use crate::{Settings, completion, diagnostics, formatting, highlight, navigation, outline, rename};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// A large file is checked once its author has stopped typing for this long.
const PAUSE: Duration = Duration::from_millis(200);

struct Server<'c> {
    connection: &'c Connection,
    inbox: Inbox,
    settings: Settings,
    /// What the editor says that it can do.
    client: Value,
    unit: Unit,
    files: BTreeMap<String, File>,
    is_shut_down: bool,
}

fn capabilities(unit: Unit) -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "positionEncoding": unit.name(),
        "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "documentRangeFormattingProvider": true,
        "completionProvider": {"triggerCharacters": ["%", ".", "@", "^"]},
        "semanticTokensProvider": {
            "legend": {"tokenTypes": highlight::TYPES, "tokenModifiers": []},
            "full": true,
            "range": true,
        },
    })
}

/// Serves until the editor exits or is gone, and says whether it asked for a shutdown.
pub fn run(connection: &Connection, settings: Settings) -> Outcome<bool> {
    let (id, mut params) = connection.initialize_start()?;
    let client = params.get_mut("capabilities").map(Value::take).unwrap_or_default();
    let unit = Unit::chosen_from(&client["general"]["positionEncodings"]);
    let about = json!({"name": "irglot", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(unit), "serverInfo": about}))?;

    let inbox = Inbox::of(connection);
    let mut server =
        Server { connection, inbox, settings, client, unit, files: BTreeMap::new(), is_shut_down: false };
    server.watch_projects()?;
    server.serve()?;
    Ok(server.is_shut_down)
}

impl Server<'_> {
    fn serve(&mut self) -> Outcome {
        loop {
            let is_behind = self.files.values().any(|file| !file.is_published);
            let message = self.inbox.next(if is_behind { PAUSE } else { Duration::MAX });
            let is_idle = message.is_err();
            match message {
                Ok(Message::Request(request)) => self.respond(request)?,
                Ok(Message::Notification(notification)) if notification.method == "exit" => return Ok(()),
                Ok(Message::Notification(notification)) => self.take_note(notification)?,
                Ok(Message::Response(_)) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            for file in self.files.values_mut().filter(|file| !file.is_published) {
                if (is_idle || !file.is_slow_to_read()) && !self.inbox.has_change(&file.uri) {
                    publish(self.connection, file, diagnostics::of(file))?;
                    file.is_published = true;
                }
            }
        }
    }

    /// Asks the editor to tell when a project's dialects change. Edits and saves look for that too.
    fn watch_projects(&self) -> Outcome {
        if self.client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] != true {
            return Ok(());
        }
        let watchers = ["**/irglot.toml", "**/*.dialect"].map(|glob| json!({"globPattern": glob}));
        let params = json!({"registrations": [{
            "id": "projects",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": {"watchers": watchers},
        }]});
        let request = Request::new(0.into(), "client/registerCapability".to_owned(), params);
        Ok(self.connection.sender.send(request.into())?)
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> Outcome {
        let item = &params["textDocument"];
        let uri = item["uri"].as_str().unwrap_or_default();
        match method.as_str() {
            "textDocument/didOpen" => {
                let text = Text::new(item["text"].as_str().unwrap_or_default().to_owned(), self.unit);
                self.files.insert(uri.to_owned(), File::new(item, text, &self.settings));
            }
            "textDocument/didChange" => {
                if let Some(file) = self.files.get_mut(uri) {
                    file.change(&params);
                    file.follow_project(&self.settings);
                }
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.files.values_mut().for_each(|file| file.follow_project(&self.settings));
            }
            "textDocument/didClose" => {
                if let Some(file) = self.files.remove(uri) {
                    publish(self.connection, &file, Vec::new())?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Outcome {
        let answer = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server is shut down".to_owned()))
        } else if method == "shutdown" {
            self.is_shut_down = true;
            Ok(None)
        } else if self.inbox.has_cancellation(&id) {
            Err((ErrorCode::RequestCanceled, "the request was cancelled".to_owned()))
        } else {
            self.answer(&method, &params)
        };
        let response = match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        Ok(self.connection.sender.send(response.into())?)
    }

    fn answer(&self, method: &str, params: &Value) -> Result<Option<Value>, (ErrorCode, String)> {
        let failed = |message| (ErrorCode::RequestFailed, message);
        let file = || {
            let file = params["textDocument"]["uri"].as_str().and_then(|uri| self.files.get(uri));
            let file = file.ok_or_else(|| failed("this file is not open".to_owned()))?;
            // Else each key that was typed during a parse would cost another.
            if file.is_slow_to_read() && self.inbox.has_change(&file.uri) {
                return Err((ErrorCode::ContentModified, "the file has changed since".to_owned()));
            }
            Ok(file)
        };
        Ok(match method {
            "textDocument/hover" => navigation::hover(file()?, params),
            "textDocument/definition" => navigation::definition(file()?, params),
            "textDocument/references" => navigation::references(file()?, params),
            "textDocument/documentHighlight" => navigation::highlights(file()?, params),
            "textDocument/prepareRename" => rename::prepare(file()?, params),
            "textDocument/rename" => Some(rename::edits(file()?, params).map_err(failed)?),
            "textDocument/documentSymbol" => Some(outline::symbols(file()?)),
            "textDocument/completion" => completion::items(file()?, params),
            "textDocument/semanticTokens/range" => Some(highlight::range(file()?, &params["range"])),
            "textDocument/semanticTokens/full" => {
                highlight::full(file()?, &self.client["textDocument"]["semanticTokens"])
            }
            "textDocument/formatting" | "textDocument/rangeFormatting" => {
                let (edits, warning) = formatting::edits(file()?, &params["range"]);
                if let Some(message) = warning {
                    let params = json!({"type": diagnostics::WARNING, "message": message});
                    notify(self.connection, "window/showMessage", params)
                        .map_err(|error| failed(error.to_string()))?;
                }
                Some(edits)
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("irglot has no `{method}`"))),
        })
    }
}

fn notify(connection: &Connection, method: &str, params: Value) -> Outcome {
    Ok(connection.sender.send(Notification { method: method.to_owned(), params }.into())?)
}

fn publish(connection: &Connection, file: &File, diagnostics: Vec<Value>) -> Outcome {
    let params = json!({"uri": file.uri, "version": file.version, "diagnostics": diagnostics});
    notify(connection, "textDocument/publishDiagnostics", params)
}
