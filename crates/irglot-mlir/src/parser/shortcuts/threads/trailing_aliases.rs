//! Reads the alias definitions at the end of a large file while the main parser reads its ops.
//!
//! A dump with locations has most of them there, and they need only the definitions at the top.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::Scope;

use irglot_ir::Module;

use crate::Parser;
use crate::parser::aliases::Aliases;
use crate::program::Extras;

/// Fewer bytes of them are read before another thread would have started.
const SHORTEST: usize = 64 << 10;

pub(super) struct TrailingAliases<'c> {
    start: usize,
    /// The end of its last token.
    end: usize,
    aliases: Aliases<'c>,
    extras: Extras,
}

/// Where the lines at the end of `text` start that look like alias definitions, if they are many.
fn trailing_aliases_start(text: &[u8]) -> Option<usize> {
    let text = text.trim_ascii_end();
    let line_starts = memchr::memrchr_iter(b'\n', text).map(|line_feed| line_feed + 1);
    let start = line_starts.take_while(|&start| matches!(text[start], b'#' | b'!')).last()?;
    (text.len() - start >= SHORTEST).then_some(start)
}

impl<'c> Parser<'c> {
    /// Starts a thread that reads the trailing aliases, if the text seems to have them.
    pub(super) fn read_trailing_aliases_ahead<'scope>(
        &self,
        scope: &'scope Scope<'scope, '_>,
    ) -> Option<Receiver<TrailingAliases<'c>>>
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
            sender.send(parser.trailing_aliases()?).ok()
        };
        std::thread::Builder::new().spawn_scoped(scope, read).ok().map(|_| receiver)
    }

    fn trailing_aliases(mut self) -> Option<TrailingAliases<'c>> {
        let start = trailing_aliases_start(self.cursor.text().as_bytes())?;
        self.resume_at(start);
        while matches!(self.peek(), b'#' | b'!') {
            self.alias_definition().ok()?;
        }
        let is_sure = !self.diagnostics.has_errors() && !self.has_met_identities();
        is_sure.then_some(TrailingAliases {
            start,
            end: self.previous_end,
            aliases: self.aliases,
            extras: self.extras,
        })
    }

    /// At the first definition below an op: takes over the trailing aliases if they start here.
    pub(in crate::parser) fn adopt_trailing_aliases(&mut self) -> Option<()> {
        let trailing_aliases = self
            .shortcuts
            .threads
            .trailing_aliases
            .take()?
            .recv()
            .ok()
            .filter(|trailing_aliases| trailing_aliases.start == self.offset())?;
        self.aliases.take_definitions(trailing_aliases.aliases);
        self.extras.aliases.extend(trailing_aliases.extras.aliases);
        self.extras.has_hidden_alias_use |= trailing_aliases.extras.has_hidden_alias_use;
        self.resume_at(trailing_aliases.end);
        Some(())
    }
}
