//! Finds names by their tokens, and so also where the IR has none: in an op with an error, in an
//! attribute, or in a precondition.

use irglot::{Language, Span, Token, TokenKind};

use crate::file::{LARGE, Part, touches};

/// The kinds of things whose names cannot clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Value,
    /// Functions, computations, globals and modules.
    Symbol,
    Block,
    AttributeAlias,
    TypeAlias,
    /// Relay's data types and their constructors.
    Data,
}

/// A name in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub namespace: Namespace,
    /// All of it, with its sigil and quotes.
    pub span: Span,
    /// The name alone.
    pub name: Span,
    /// Where its path starts, if it is a later step of one such as `@outer::@inner`.
    pub path_start: Option<usize>,
}

pub const SIGILS: [char; 5] = ['%', '@', '^', '#', '!'];

/// The attributes of HLO that name computations.
const CALLERS: [&str; 10] = [
    "body",
    "branch_computations",
    "called_computations",
    "calls",
    "condition",
    "false_computation",
    "scatter",
    "select",
    "to_apply",
    "true_computation",
];

impl Mention {
    /// The name that a word or a string gives. A string takes in an `@` before it.
    pub fn of(namespace: Namespace, token: Token, text: &str) -> Self {
        let (start, end) = (token.span.start(), token.span.end());
        let (span, name) = match token.kind {
            TokenKind::String => {
                let has_sigil = text[..start].ends_with('@');
                (Span::new(start - usize::from(has_sigil), end), Span::new(start + 1, end - 1))
            }
            _ => (token.span, Span::new(start + usize::from(text[start..].starts_with(SIGILS)), end)),
        };
        Self { namespace, span, name, path_start: None }
    }
}

/// Reads tokens in order, and remembers as much as decides what the next name is.
#[derive(Default)]
struct Reader<'t> {
    text: &'t str,
    previous: &'t str,
    /// In MLIR, where the last path of symbols starts.
    path_start: usize,
    /// In HLO, the attribute that is being read, and how many brackets are open in its value.
    attribute: Option<(&'t str, usize)>,
    /// In Alive, where the free text of a `Name:` line ends.
    title_end: usize,
}

impl<'t> Reader<'t> {
    fn read(&mut self, language: Language, token: Token) -> Option<Mention> {
        if token.kind == TokenKind::Comment {
            return None;
        }
        let (word, after) = (&self.text[token.span.range()], &self.text[token.span.end()..]);
        let namespace = match language {
            Language::Hlo => self.in_hlo(token.kind, word, after),
            Language::Relay => Self::in_relay(token.kind, word, after),
            Language::Alive => self.in_alive(token, word, after),
            _ => self.in_mlir(token, word),
        };
        let mut mention = namespace.map(|namespace| Mention::of(namespace, token, self.text));
        if let Some(symbol) = mention.as_mut().filter(|found| found.namespace == Namespace::Symbol) {
            if self.text[..symbol.span.start()].trim_end().ends_with("::") {
                symbol.path_start = Some(self.path_start);
            } else {
                self.path_start = symbol.span.start();
            }
        }
        self.previous = word;
        mention
    }

    fn in_mlir(&self, token: Token, word: &str) -> Option<Namespace> {
        match (token.kind, word.as_bytes()) {
            (TokenKind::String, _) => {
                self.text[..token.span.start()].ends_with('@').then_some(Namespace::Symbol)
            }
            (TokenKind::Name, [b'%', ..]) => Some(Namespace::Value),
            (TokenKind::Name, [b'@', ..]) => Some(Namespace::Symbol),
            (TokenKind::Name, [b'^', ..]) => Some(Namespace::Block),
            // A dot makes it a dialect's.
            _ if word.contains('.') => None,
            (TokenKind::Name, [b'#', next, ..]) if !next.is_ascii_digit() => Some(Namespace::AttributeAlias),
            (TokenKind::Name, [b'!', ..]) => Some(Namespace::TypeAlias),
            _ => None,
        }
    }

    /// HLO's sigil is optional, and the same for instructions and computations.
    fn in_hlo(&mut self, kind: TokenKind, word: &'t str, after: &str) -> Option<Namespace> {
        let is_name = kind == TokenKind::Name;
        let Some((key, depth)) = self.attribute else {
            if is_name && self.previous == "," && after.trim_start().starts_with('=') {
                self.attribute = Some((word, 0));
                return None;
            }
            let is_opcode_or_shape = after.starts_with(['(', '[']);
            return (is_name && !is_opcode_or_shape).then_some(Namespace::Value);
        };
        let depth = match word {
            "{" | "(" | "[" => depth + 1,
            "}" | ")" | "]" => depth.saturating_sub(1),
            _ => depth,
        };
        self.attribute = (depth > 0 || word == "=").then_some((key, depth));
        match key {
            "control-predecessors" if is_name => Some(Namespace::Value),
            _ => (is_name && CALLERS.contains(&key)).then_some(Namespace::Symbol),
        }
    }

    fn in_relay(kind: TokenKind, word: &str, after: &str) -> Option<Namespace> {
        let is_keyword_argument = after.starts_with('=') && !after.starts_with("=>");
        match word.as_bytes()[0] {
            _ if kind != TokenKind::Name => None,
            b'%' => Some(Namespace::Value),
            b'@' => Some(Namespace::Symbol),
            _ => (!is_keyword_argument).then_some(Namespace::Data),
        }
    }

    fn in_alive(&mut self, token: Token, word: &str, after: &str) -> Option<Namespace> {
        if word == "Name" && after.starts_with(':') {
            self.title_end = token.span.end() + after.find('\n').unwrap_or(after.len());
        }
        let is_value = token.kind == TokenKind::Name && word.starts_with(['%', 'C']);
        (is_value && token.span.start() >= self.title_end).then_some(Namespace::Value)
    }
}

/// The names in `span`, which does not start inside an op's own text.
pub fn within(part: &Part, span: Span) -> impl Iterator<Item = Mention> {
    let (language, text) = (part.language(), part.text());
    let mut reader = Reader { text, path_start: span.start(), ..Reader::default() };
    // Tokens alone do not tell the name that a symbol is defined with, as in `sym_name = "f"`.
    let symbols = part.symbols();
    let first = symbols.partition_point(|symbol| symbol.span().end() <= span.start());
    let mut definitions = symbols[first..].iter().filter_map(|symbol| symbol.written).peekable();
    language.tokens(text, span).filter_map(move |token| {
        let mention = reader.read(language, token);
        while definitions.next_if(|defined| defined.span.end() < token.span.end()).is_some() {}
        definitions.next_if(|defined| defined.span.end() == token.span.end()).or(mention)
    })
}

/// The name under a cursor.
pub fn at(part: &Part, offset: usize) -> Option<Mention> {
    // No comment or string reaches over either end of an op.
    let ends = part.document.ir().walk().flat_map(|op| [op.span().start(), op.span().end()]);
    let mut start = ends.filter(|&end| end < offset).max().unwrap_or(0);
    if offset - start > LARGE {
        start = part.document.source().line_at(offset).start();
    }
    let from_there = within(part, Span::new(start, part.text().len()));
    let before = from_there.take_while(|mention| mention.span.start() <= offset);
    before.last().filter(|mention| touches(mention.span, offset))
}

/// Every mention in `scope` with the name and the namespace of `like`.
pub fn alike(part: &Part, like: Mention, scope: Span) -> Vec<Mention> {
    let name = part.slice(like.name);
    let mut stretches = vec![scope];
    if scope.len() > LARGE {
        // In a dump, where no comment or attribute spans lines, most lines need no look.
        let hits = memchr::memmem::find_iter(part.slice(scope).as_bytes(), name);
        stretches = hits.map(|at| part.document.source().line_at(scope.start() + at)).collect();
        stretches.dedup();
    }
    let all = stretches.into_iter().flat_map(|stretch| within(part, stretch));
    all.filter(|mention| mention.namespace == like.namespace && part.slice(mention.name) == name).collect()
}
