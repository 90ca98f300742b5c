//! Reads the alias definitions at the end of a large file while the main parser reads its ops.
//!
//! A dump with locations has most of them there, and they need only the definitions at the top.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::Scope;

use irglot_ir::Module;

use super::Parser;
use super::aliases::Aliases;
use crate::program::Extras;

/// A shorter trailer is read before another thread would have started.
const SHORTEST: usize = 64 << 10;

pub(super) struct Trailer<'c> {
    start: usize,
    /// The end of its last token.
    end: usize,
    aliases: Aliases<'c>,
    extras: Extras,
}

/// Where the lines at the end of `text` start that look like alias definitions, if they are many.
fn trailer_start(text: &[u8]) -> Option<usize> {
    let text = text.trim_ascii_end();
    let line_starts = memchr::memrchr_iter(b'\n', text).map(|line_feed| line_feed + 1);
    let start = line_starts.take_while(|&start| matches!(text[start], b'#' | b'!')).last()?;
    (text.len() - start >= SHORTEST).then_some(start)
}

impl<'c> Parser<'c> {
    /// Starts a thread that reads the trailer, if the text seems to have one.
    pub(super) fn read_trailer_ahead<'scope>(
        &self,
        scope: &'scope Scope<'scope, '_>,
    ) -> Option<Receiver<Trailer<'c>>>
    where
        'c: 'scope,
    {
        let text = self.cursor.text().as_bytes().trim_ascii_end();
        memchr::memrchr(b'\n', text).filter(|&line_feed| matches!(text[line_feed + 1], b'#' | b'!'))?;
        let (source, context, config, aliases) =
            (self.source, self.context, self.config, self.aliases.clone());
        let unused = Module::new(Arc::clone(self.module.context()), Arc::clone(source));
        let (sender, receiver) = sync_channel(1);
        let read = move || {
            let mut parser = Parser::with_module(source, context, config, unused);
            parser.aliases = aliases;
            sender.send(parser.trailer()?).ok()
        };
        std::thread::Builder::new().spawn_scoped(scope, read).ok().map(|_| receiver)
    }

    fn trailer(mut self) -> Option<Trailer<'c>> {
        let start = trailer_start(self.cursor.text().as_bytes())?;
        self.resume_at(start);
        while matches!(self.peek(), b'#' | b'!') {
            self.alias_definition().ok()?;
        }
        let is_sure = !self.diagnostics.has_errors() && !self.has_met_identities();
        is_sure.then_some(Trailer {
            start,
            end: self.previous_end,
            aliases: self.aliases,
            extras: self.extras,
        })
    }

    /// At the first definition below an op: takes over the trailer if it starts here.
    pub(super) fn adopt_trailer(&mut self) -> Option<()> {
        let trailer = self.trailer.take()?.recv().ok().filter(|trailer| trailer.start == self.offset())?;
        self.aliases.take_definitions(trailer.aliases);
        self.extras.aliases.extend(trailer.extras.aliases);
        self.extras.has_hidden_alias_use |= trailer.extras.has_hidden_alias_use;
        self.resume_at(trailer.end);
        Some(())
    }
}
