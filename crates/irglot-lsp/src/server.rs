//! The message loop.

use std::collections::HashMap;
use std::error::Error;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use gen_lsp_types::{self as lsp, LspNotificationMethod as Told, LspRequestMethod as Asked, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, to_value};

use crate::client::Client;
use crate::file::File;
use crate::inbox::Inbox;
use crate::text::Unit;
use crate::{Settings, completion, diagnostics, formatting, highlight, navigation, outline, rename};

/// Why a request has no answer.
type Refusal = (ErrorCode, String);

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// A large file is checked once its author has stopped typing for this long.
const PAUSE: Duration = Duration::from_millis(200);

struct Server<'c> {
    connection: &'c Connection,
    inbox: Inbox,
    settings: Settings,
    client: Client,
    files: HashMap<Uri, File>,
    is_shut_down: bool,
}

fn capabilities(client: Client) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
    let triggers = ["%", ".", "@", "^", "#", "!"].map(str::to_owned);
    let tokens = lsp::SemanticTokensOptions {
        legend: lsp::SemanticTokensLegend::new(highlight::TYPES.map(str::to_owned).into(), Vec::new()),
        range: Some(true.into()),
        full: Some(true.into()),
        ..Default::default()
    };
    lsp::ServerCapabilities {
        position_encoding: Some(match client.unit {
            Unit::Utf8 => lsp::PositionEncodingKind::UTF8,
            Unit::Utf16 => lsp::PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        rename_provider: Some(if client.prepares_renames { rename.into() } else { true.into() }),
        document_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        document_range_formatting_provider: Some(true.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: Some(triggers.into()),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    }
}

/// Serves until the editor exits or is gone, and says whether it asked for a shutdown.
pub fn run(connection: &Connection, settings: Settings) -> Outcome<bool> {
    let (id, params) = connection.initialize_start()?;
    let client = Client::of(&params["capabilities"]);
    let about = lsp::ServerInfo::new("irglot".to_owned(), Some(env!("CARGO_PKG_VERSION").to_owned()));
    connection
        .initialize_finish(id, to_value(lsp::InitializeResult::new(capabilities(client), Some(about)))?)?;

    let inbox = Inbox::of(connection);
    let mut server =
        Server { connection, inbox, settings, client, files: HashMap::new(), is_shut_down: false };
    server.watch_projects()?;
    server.serve()?;
    Ok(server.is_shut_down)
}

fn read<P: DeserializeOwned>(params: Value) -> Result<P, Refusal> {
    from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn failed(reason: impl ToString) -> Refusal {
    (ErrorCode::RequestFailed, reason.to_string())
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
                Ok(Message::Notification(notification)) => self.note_or_log(notification)?,
                Ok(Message::Response(_)) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            for file in self.files.values_mut().filter(|file| !file.is_published) {
                if (is_idle || !file.is_slow_to_read()) && !self.inbox.has_change(file.uri.as_ref()) {
                    publish(self.connection, file, diagnostics::of(file, self.client))?;
                    file.is_published = true;
                }
            }
        }
    }

    /// Asks the editor to tell when a project's dialects change. Edits and saves look for that too.
    fn watch_projects(&self) -> Outcome {
        if !self.client.watches_files {
            return Ok(());
        }
        let watcher =
            |glob: &str| lsp::FileSystemWatcher::new(lsp::GlobPattern::Pattern(glob.to_owned()), None);
        let watchers = ["**/irglot.toml", "**/*.dialect"].map(watcher).into();
        let registration = lsp::Registration {
            id: "projects".to_owned(),
            method: Told::WorkspaceDidChangeWatchedFiles.into(),
            register_options: Some(to_value(lsp::DidChangeWatchedFilesRegistrationOptions { watchers })?),
        };
        let params = lsp::RegistrationParams { registrations: vec![registration] };
        Ok(self
            .connection
            .sender
            .send(Request::new(0.into(), Asked::ClientRegisterCapability.into(), params).into())?)
    }

    /// A notification has no response, so the editor's log is told of one that is malformed.
    fn note_or_log(&mut self, Notification { method, params }: Notification) -> Outcome {
        let Err((_, reason)) = self.take_note(&method, params) else { return Ok(()) };
        let params = lsp::LogMessageParams::new(lsp::MessageType::Error, format!("{method}: {reason}"));
        notify::<lsp::LogMessageNotification>(self.connection, params)
    }

    fn take_note(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match Told::from(method) {
            Told::TextDocumentDidOpen => {
                let item = read::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.files.insert(item.uri.clone(), File::new(item, self.client.unit, &self.settings));
            }
            Told::TextDocumentDidChange => {
                let params: lsp::DidChangeTextDocumentParams = read(params)?;
                if let Some(file) = self.files.get_mut(&params.text_document.text_document_identifier.uri) {
                    file.change(params);
                    file.follow_project(&self.settings);
                }
            }
            Told::TextDocumentDidSave | Told::WorkspaceDidChangeWatchedFiles => {
                self.files.values_mut().for_each(|file| file.follow_project(&self.settings));
            }
            Told::TextDocumentDidClose => {
                let params: lsp::DidCloseTextDocumentParams = read(params)?;
                if let Some(file) = self.files.remove(&params.text_document.uri) {
                    publish(self.connection, &file, Vec::new()).map_err(failed)?;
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
            Ok(Value::Null)
        } else if self.inbox.has_cancellation(&id) {
            Err((ErrorCode::RequestCanceled, "the request was cancelled".to_owned()))
        } else {
            self.answer(&method, params)
        };
        let response = match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        Ok(self.connection.sender.send(response.into())?)
    }

    fn file(&self, document: &lsp::TextDocumentIdentifier) -> Result<&File, Refusal> {
        let file = self.files.get(&document.uri).ok_or_else(|| failed("this file is not open"))?;
        // Else each key that was typed during a parse would cost another.
        if file.is_slow_to_read() && self.inbox.has_change(file.uri.as_ref()) {
            return Err((ErrorCode::ContentModified, "the file has changed since".to_owned()));
        }
        Ok(file)
    }

    fn answer(&self, method: &str, params: Value) -> Result<Value, Refusal> {
        let place = || -> Result<_, Refusal> {
            let place: lsp::TextDocumentPositionParams = read(params.clone())?;
            Ok((self.file(&place.text_document)?, place.position))
        };
        let whole = || self.file(&read(params["textDocument"].clone())?);
        let answer = match Asked::from(method) {
            Asked::TextDocumentHover => {
                to_value(place().map(|(file, at)| navigation::hover(file, at, self.client))?)
            }
            Asked::TextDocumentDefinition => {
                to_value(place().map(|(file, at)| navigation::definition(file, at))?)
            }
            Asked::TextDocumentDocumentHighlight => {
                to_value(place().map(|(file, at)| navigation::highlights(file, at))?)
            }
            Asked::TextDocumentPrepareRename => {
                to_value(place().map(|(file, at)| rename::prepare(file, at))?)
            }
            Asked::TextDocumentCompletion => to_value(place().map(|(file, at)| completion::items(file, at))?),
            Asked::TextDocumentReferences => {
                let (file, at) = place()?;
                to_value(navigation::references(file, at, read::<lsp::ReferenceParams>(params)?.context))
            }
            Asked::TextDocumentRename => {
                let (file, at) = place()?;
                to_value(
                    rename::edits(file, at, &read::<lsp::RenameParams>(params)?.new_name).map_err(failed)?,
                )
            }
            Asked::TextDocumentDocumentSymbol => to_value(outline::symbols(whole()?, self.client)),
            Asked::TextDocumentSemanticTokensFull => to_value(highlight::full(whole()?, self.client)),
            Asked::TextDocumentSemanticTokensRange => {
                to_value(highlight::range(whole()?, read(params["range"].clone())?))
            }
            Asked::TextDocumentFormatting => to_value(self.format(whole()?, None)?),
            Asked::TextDocumentRangeFormatting => {
                to_value(self.format(whole()?, Some(read(params["range"].clone())?))?)
            }
            _ => return Err((ErrorCode::MethodNotFound, format!("irglot has no `{method}`"))),
        };
        answer.map_err(failed)
    }

    fn format(&self, file: &File, range: Option<lsp::Range>) -> Result<Vec<lsp::TextEdit>, Refusal> {
        let (edits, warning) = formatting::edits(file, range);
        if let Some(message) = warning {
            let params = lsp::ShowMessageParams::new(lsp::MessageType::Warning, message);
            notify::<lsp::ShowMessageNotification>(self.connection, params).map_err(failed)?;
        }
        Ok(edits)
    }
}

fn notify<N: lsp::Notification>(connection: &Connection, params: N::Params) -> Outcome {
    Ok(connection.sender.send(Notification::new(N::METHOD.into(), params).into())?)
}

fn publish(connection: &Connection, file: &File, diagnostics: Vec<lsp::Diagnostic>) -> Outcome {
    let params = lsp::PublishDiagnosticsParams::new(file.uri.clone(), Some(file.version), diagnostics);
    notify::<lsp::PublishDiagnosticsNotification>(connection, params)
}
