//! Parses the small part of C++ in which ODS writes predicates, type transformers and defaults.

use crate::importer::MAX_DEPTH;

/// A C++ expression. Names have lost `mlir::`, `llvm::` and a leading `::`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cpp {
    /// A name, or a placeholder such as `$_self`.
    Name(String),
    Integer(i64),
    String(String),
    /// `{a, b}`
    List(Vec<Cpp>),
    Call(Call),
    Not(Box<Cpp>),
    Binary(Box<Cpp>, &'static str, Box<Cpp>),
}

/// `receiver.name<templates>(arguments)`. Indexing is a call of `[]`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    pub receiver: Option<Box<Cpp>>,
    pub name: String,
    pub templates: Vec<String>,
    pub arguments: Vec<Cpp>,
}

/// Removes blanks outside strings and the namespaces that ODS writes inconsistently.
pub(crate) fn normalize(text: &str) -> String {
    let pieces = text.split('"').enumerate().map(|(index, piece)| {
        if index % 2 == 1 {
            return piece.to_owned();
        }
        let mut piece: String = piece.split_whitespace().collect();
        for namespace in ["mlir::", "llvm::", "std::"] {
            piece = piece.replace(&format!("::{namespace}"), "").replace(namespace, "");
        }
        piece.replace("(::", "(").replace("<::", "<").trim_start_matches("::").to_owned()
    });
    pieces.collect::<Vec<_>>().join("\"")
}

/// The last component of a qualified name.
pub(crate) fn unqualified(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

impl Cpp {
    pub fn parse(text: &str) -> Option<Self> {
        let text = normalize(text);
        let mut parser = Parser { rest: text.trim_end_matches(';'), budget: 64 * MAX_DEPTH, depth: 0 };
        parser.binary(0).filter(|_| parser.rest.is_empty())
    }

    /// The expression under any casts and conversions.
    pub fn bare(&self) -> &Self {
        const CONVERSIONS: [&str; 6] =
            ["cast", "dyn_cast", "static_cast", "ArrayRef", "VectorType", "VectorType::Builder"];
        match self {
            Self::Call(Call { receiver: None, name, arguments, .. })
                if arguments.len() == 1 && CONVERSIONS.contains(&name.as_str()) =>
            {
                arguments[0].bare()
            }
            _ => self,
        }
    }

    /// The class that this is cast to.
    pub fn cast_class(&self) -> Option<&str> {
        match self {
            Self::Call(call) if call.name == "cast" => call.templates.first().map(String::as_str),
            _ => None,
        }
    }

    /// The receiver, name and arguments of a method call.
    pub fn method(&self) -> Option<(&Self, &str, &[Self])> {
        match self.bare() {
            Self::Call(call) => Some((call.receiver.as_deref()?, &call.name, &call.arguments)),
            _ => None,
        }
    }

    /// The name and arguments of a call of a free function.
    pub fn function(&self) -> Option<(&str, &[Self])> {
        match self.bare() {
            Self::Call(call) if call.receiver.is_none() => Some((&call.name, &call.arguments)),
            _ => None,
        }
    }

    pub fn templates(&self) -> &[String] {
        match self.bare() {
            Self::Call(call) => &call.templates,
            _ => &[],
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match self.bare() {
            Self::Integer(value) => Some(*value),
            Self::Binary(lhs, "+", rhs) => lhs.integer()?.checked_add(rhs.integer()?),
            _ => None,
        }
    }

    pub fn integers(&self) -> Option<Vec<i64>> {
        match self.bare() {
            Self::List(items) => items.iter().map(Self::integer).collect(),
            _ => None,
        }
    }
}

const PRECEDENCE: [&[&str]; 5] = [&["||"], &["&&"], &["==", "!=", ">=", "<=", ">", "<"], &["+"], &["*", "/"]];

struct Parser<'a> {
    rest: &'a str,
    /// Bounds the size of the tree, and with it the recursion of whatever walks it.
    budget: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|it| !accept(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// binary ::= unary (operator unary)*
    fn binary(&mut self, level: usize) -> Option<Cpp> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.unary() };
        let mut lhs = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            lhs = Cpp::Binary(Box::new(lhs), operator, Box::new(self.binary(level + 1)?));
        }
        Some(lhs)
    }

    /// unary ::= '!' unary | primary ('.' call | '[' binary ']')*
    fn unary(&mut self) -> Option<Cpp> {
        self.budget = self.budget.checked_sub(1).filter(|_| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        let mut value = if self.eat("!") { Cpp::Not(Box::new(self.unary()?)) } else { self.primary()? };
        loop {
            self.budget = self.budget.checked_sub(1)?;
            if self.eat(".") || self.eat("->") {
                value = self.call(Some(value))?;
            } else if self.eat("[") {
                let (receiver, arguments) = (Some(Box::new(value)), self.list("]")?);
                value = Cpp::Call(Call { receiver, name: "[]".to_owned(), templates: Vec::new(), arguments });
            } else {
                self.depth -= 1;
                return Some(value);
            }
        }
    }

    /// primary ::= '(' binary ')' | '{' list '}' | string | integer | call
    fn primary(&mut self) -> Option<Cpp> {
        if self.eat("(") {
            return self.binary(0).filter(|_| self.eat(")"));
        }
        if self.eat("{") {
            return self.list("}").map(Cpp::List);
        }
        if self.eat("\"") {
            let text = self.take(|it| it != '"');
            return self.eat("\"").then(|| Cpp::String(text.to_owned()));
        }
        if self.rest.starts_with(|it: char| it == '-' || it.is_ascii_digit()) {
            let sign = if self.eat("-") { -1 } else { 1 };
            let radix = if self.eat("0x") { 16 } else { 10 };
            let value = i64::from_str_radix(self.take(|it| it.is_digit(radix)), radix).ok()?;
            self.take(|it| "uUlL".contains(it));
            return Some(Cpp::Integer(sign * value));
        }
        self.call(None)
    }

    /// call ::= name (('<' name (',' name)* '>')? '(' list ')')?
    fn call(&mut self, receiver: Option<Cpp>) -> Option<Cpp> {
        let is_name = |it: char| it.is_ascii_alphanumeric() || "_:$".contains(it);
        let name = Some(self.take(is_name)).filter(|name| !name.is_empty())?.to_owned();
        let mut templates = Vec::new();
        let before = self.rest;
        if self.eat("<") {
            templates.extend(self.take(|it| is_name(it) || it == ',').split(',').map(normalize));
            if !self.eat(">") {
                self.rest = before;
            }
        }
        if !self.eat("(") {
            return receiver.is_none().then_some(Cpp::Name(name));
        }
        Some(Cpp::Call(Call {
            receiver: receiver.map(Box::new),
            name,
            templates,
            arguments: self.list(")")?,
        }))
    }

    fn list(&mut self, close: &str) -> Option<Vec<Cpp>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return None;
            }
            items.push(self.binary(0)?);
        }
        Some(items)
    }
}
