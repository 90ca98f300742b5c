//! The message loop.

use std::collections::BTreeMap;
use std::error::Error;

use irglot::{Formatting, Options};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use crate::file::File;
use crate::text::{Text, Unit};
use crate::{completion, highlight, navigation, outline};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

struct Server {
    files: BTreeMap<String, File>,
    options: Options,
    unit: Unit,
}

fn capabilities(unit: Unit) -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "positionEncoding": if unit == Unit::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
        "completionProvider": {"triggerCharacters": ["%", ".", "@"]},
        "semanticTokensProvider": {
            "legend": {"tokenTypes": highlight::TYPES, "tokenModifiers": []},
            "full": true,
            "range": true,
        },
    })
}

pub fn run(connection: &Connection, options: Options) -> Outcome<bool> {
    let (id, params) = connection.initialize_start()?;
    let offered = params["capabilities"]["general"]["positionEncodings"].as_array();
    let unit =
        if offered.is_some_and(|all| all.contains(&json!("utf-8"))) { Unit::Utf8 } else { Unit::Utf16 };
    let about = json!({"name": "irglot", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities(unit), "serverInfo": about}))?;

    let mut server = Server { files: BTreeMap::new(), options, unit };
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(true),
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                if let Some(closed) = server.take_note(&notification) {
                    publish(connection, &closed, Vec::new())?;
                }
            }
            Message::Response(_) => {}
        }
        // While more changes wait, this text's diagnostics are out of date already.
        for file in
            server.files.values_mut().filter(|file| !file.is_published && connection.receiver.is_empty())
        {
            publish(connection, file, file.diagnostics())?;
            file.is_published = true;
        }
    }
    Ok(false)
}

fn publish(connection: &Connection, file: &File, diagnostics: Vec<Value>) -> Outcome<()> {
    let params = json!({"uri": file.uri, "version": file.version, "diagnostics": diagnostics});
    Ok(connection
        .sender
        .send(Notification::new("textDocument/publishDiagnostics".to_owned(), params).into())?)
}

impl Server {
    /// Gives the file that was closed, if one was.
    fn take_note(&mut self, Notification { method, params }: &Notification) -> Option<File> {
        let item = &params["textDocument"];
        let uri = item["uri"].as_str().unwrap_or_default();
        match method.as_str() {
            "textDocument/didOpen" => {
                let text = Text::new(item["text"].as_str()?.to_owned(), self.unit);
                self.files.insert(uri.to_owned(), File::new(item, text, &self.options));
            }
            "textDocument/didChange" => {
                let file = self.files.get_mut(uri)?;
                params["contentChanges"].as_array()?.iter().for_each(|change| file.text.change(change));
                file.version = item["version"].clone();
                file.touch();
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.files.values_mut().for_each(File::load_project)
            }
            "textDocument/didClose" => return self.files.remove(uri),
            _ => {}
        }
        None
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let answer: fn(&File, &Value) -> Result<Option<Value>, String> = match method.as_str() {
            "textDocument/hover" => |file, params| Ok(navigation::hover(file, params)),
            "textDocument/definition" => |file, params| Ok(navigation::definition(file, params)),
            "textDocument/references" => |file, params| Ok(navigation::references(file, params)),
            "textDocument/rename" => |file, params| navigation::rename(file, params).map(Some),
            "textDocument/documentSymbol" => |file, _| Ok(Some(outline::symbols(file))),
            "textDocument/completion" => |file, params| Ok(completion::items(file, params)),
            "textDocument/semanticTokens/full" | "textDocument/semanticTokens/range" => {
                |file, params| Ok(Some(highlight::tokens(file, &params["range"])))
            }
            "textDocument/formatting" => |file, _| Ok(Some(formatting(file))),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("irglot has no `{method}`"),
                );
            }
        };
        let file = params["textDocument"]["uri"].as_str().and_then(|uri| self.files.get(uri));
        match file.ok_or_else(|| "this file is not open".to_owned()).and_then(|file| answer(file, &params)) {
            Ok(result) => Response::new_ok(id, result),
            Err(message) => Response::new_err(id, ErrorCode::RequestFailed as i32, message),
        }
    }
}

fn formatting(file: &File) -> Value {
    let source = file.source();
    let formatting = Formatting::of(&source, file.language(&source));
    formatting.edits().map(|(span, text)| json!({"range": file.text.range(span), "newText": text})).collect()
}
