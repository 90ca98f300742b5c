//! Reads assembly formats.

use std::str::FromStr;

use super::{Reader, Result};
use crate::{Element, Error, Format, Group};

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let one_line = text.replace('\n', " ");
        let mut reader = Reader::for_fragment(&one_line);
        let format = reader.format()?;
        reader.end_line()?;
        Ok(format)
    }
}

impl Reader<'_> {
    pub(super) fn format(&mut self) -> Result<Format> {
        Ok(Format { elements: self.elements()? })
    }

    /// elements ::= (element '^'?)*
    fn elements(&mut self) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !matches!(self.peek(), None | Some(b')' | b'|')) {
            let element = self.element()?;
            elements.push(if self.eat("^") { Element::Anchor(Box::new(element)) } else { element });
        }
        Ok(elements)
    }

    /// element ::= literal | string | '$' name | group | directive
    fn element(&mut self) -> Result<Element> {
        self.nested(|reader| match reader.peek() {
            Some(b'`') => reader.literal().map(Element::Literal),
            Some(b'"') => reader.string().map(Element::String),
            Some(b'$') => {
                reader.position += 1;
                Ok(Element::Variable(reader.name("a name after `$`")?.to_owned()))
            }
            Some(b'(') => reader.group().map(Element::Optional),
            Some(b'a'..=b'z') => reader.directive(),
            _ => Err(reader.expected("a literal, a variable, a directive or an optional group")),
        })
    }

    /// group ::= '(' elements ')' (':' '(' elements ')')? '?'
    fn group(&mut self) -> Result<Group> {
        let then = self.branch()?;
        let otherwise = if self.eat(":") { self.branch()? } else { Vec::new() };
        self.expect("?")?;
        Ok(Group { then, otherwise })
    }

    fn branch(&mut self) -> Result<Vec<Element>> {
        self.expect("(")?;
        let elements = self.elements()?;
        self.expect(")")?;
        Ok(elements)
    }

    /// directive ::= 'custom' '<' name '>' arguments | 'oilist' '(' elements ('|' elements)* ')'
    ///             | name arguments?
    fn directive(&mut self) -> Result<Element> {
        let start = self.position;
        let name = self.take_while(|byte| byte.is_ascii_lowercase() || byte == b'-');
        match name {
            "custom" => {
                self.expect("<")?;
                let name = self.name("the name of a custom directive")?.to_owned();
                self.expect(">")?;
                Ok(Element::Custom(name, self.arguments(Self::element)?))
            }
            "oilist" => {
                self.expect("(")?;
                let clauses = self.separated("|", Self::elements)?;
                self.expect(")")?;
                Ok(Element::Clauses(clauses))
            }
            "type" | "functional-type" | "qualified" | "ref" | "struct" => {
                Ok(Element::Directive(name.to_owned(), self.arguments(Self::element)?))
            }
            "attr-dict"
            | "attr-dict-with-keyword"
            | "prop-dict"
            | "operands"
            | "results"
            | "regions"
            | "successors"
            | "params" => Ok(Element::Directive(name.to_owned(), Vec::new())),
            _ => Err(self.error_from(start, &format!("unknown directive `{name}`"))),
        }
    }
}
