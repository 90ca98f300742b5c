//! Reads a file's header, and finds where its items start without reading them.

use super::{Reader, Result};
use crate::definition::Entry;
use crate::expr::is_name_byte;
use crate::releases::Section;
use crate::{Change, ItemKind, VERSION};

const ITEM: &str = "`op`, `type`, `attribute`, `enum`, `constraint` or `amend`";

impl<'a> Reader<'a> {
    /// header ::= 'notation' integer newline 'dialect' name
    pub fn header(&mut self, expected: Option<&str>) -> Result<&'a str> {
        self.position = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.header_line("notation")?;
        let start = self.next_token().0;
        let version = self.integer()?;
        if !(1..=i64::from(VERSION)).contains(&version) {
            let message = format!("this release reads notation {VERSION} and older, not {version}");
            return Err(self.error_from(start, &message));
        }
        self.end_line()?;
        self.header_line("dialect")?;
        let name = self.name("the dialect's name")?;
        if let Some(expected) = expected.filter(|expected| *expected != name) {
            let message = format!("an overlay for `{expected}` cannot define `{name}`");
            return Err(self.error_from(self.position - name.len(), &message));
        }
        if self.next_field()? {
            return Err(self.expected("an item at the start of the line"));
        }
        Ok(name)
    }

    fn header_line(&mut self, keyword: &str) -> Result<()> {
        self.position = self.next_token().0;
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected(&format!("a `{keyword}` line"))) }
    }

    /// Appends an entry for each name of each item after the header, and then the file's sections.
    pub fn index(
        &mut self,
        file: usize,
        entries: &mut Vec<Entry>,
        sections: &mut Vec<Section>,
    ) -> Result<()> {
        let earlier = sections.len();
        let bytes = self.text.as_bytes();
        for newline in memchr::memchr_iter(b'\n', bytes) {
            let start = newline + 1;
            if start < self.position || start == bytes.len() {
                continue;
            }
            if !matches!(bytes[start], b' ' | b'\t' | b'\r' | b'\n') && !bytes[start..].starts_with(b"//") {
                self.position = start;
                let keyword = self.name(ITEM)?;
                match (keyword, sections[earlier..].last_mut()) {
                    ("until" | "since", _) => sections.push(self.section(keyword)?),
                    (_, Some(section)) => self.item_of_section(keyword, file, section)?,
                    (_, None) => self.item_head(keyword, file, entries)?,
                }
            }
        }
        Ok(())
    }

    /// section ::= ('until' | 'since') integer
    fn section(&mut self, keyword: &str) -> Result<Section> {
        let release = u32::try_from(self.integer()?).map_err(|_| self.expected("the number of a release"))?;
        self.end_line()?;
        Ok(Section::new(if keyword == "until" { 0..=release } else { release..=u32::MAX }))
    }

    /// item ::= 'rename' name 'to' name | ('retire' | 'opaque' | 'lack') names | 'upgrade' names | head
    fn item_of_section(&mut self, keyword: &'a str, file: usize, section: &mut Section) -> Result<()> {
        let mut ops = Vec::new();
        let change = match keyword {
            "upgrade" => return self.names(ItemKind::Op, false, file, &mut section.upgrades),
            "rename" | "retire" | "opaque" | "lack" => {
                self.names(ItemKind::Op, false, file, &mut ops)?;
                match keyword {
                    "retire" | "opaque" => Change::Retired,
                    "lack" => Change::Lacking,
                    _ if self.eat_keyword("to") => {
                        Change::Renamed(self.name("an op's full name")?.to_owned())
                    }
                    _ => return Err(self.expected("`to`")),
                }
            }
            _ => {
                self.item_head(keyword, file, &mut ops)?;
                section.entries.extend(ops.into_iter().map(|entry| Entry { is_in_section: true, ..entry }));
                return Ok(());
            }
        };
        section.changes.extend(ops.into_iter().map(|op| (op.name, change.clone())));
        self.end_line()
    }

    /// head ::= 'amend'? ('op' | 'type' | 'attribute' | 'enum' | 'constraint') names
    fn item_head(&mut self, mut keyword: &'a str, file: usize, entries: &mut Vec<Entry>) -> Result<()> {
        let amends = keyword == "amend";
        if amends {
            keyword = self.name("`op`, `type`, `attribute` or `enum`")?;
        }
        let kind = match keyword {
            "op" => ItemKind::Op,
            "type" => ItemKind::Type,
            "attribute" => ItemKind::Attribute,
            "enum" => ItemKind::Enum,
            "constraint" => ItemKind::Constraint,
            _ => return Err(self.error_from(self.position - keyword.len(), &format!("expected {ITEM}"))),
        };
        self.names(kind, amends, file, entries)
    }

    /// names ::= name (',' name)*
    fn names(&mut self, kind: ItemKind, amends: bool, file: usize, entries: &mut Vec<Entry>) -> Result<()> {
        let first = entries.len();
        loop {
            self.position = self.next_token().0;
            let name_start = self.position;
            if !(amends && self.rest().starts_with('*')) {
                self.name("a name")?;
            }
            // An op that has only the generic form may have hyphens in its name.
            self.take_while(|byte| is_name_byte(byte) || matches!(byte, b'-' | b'*'));
            let name = &self.text[name_start..self.position];
            entries.push(Entry {
                kind,
                name: name.into(),
                written: name_start..self.position,
                amends,
                is_in_section: false,
                file,
                body: 0,
            });
            if !self.eat(",") {
                break;
            }
            self.position = self.next_token().0;
        }
        entries[first..].iter_mut().for_each(|entry| entry.body = self.position);
        Ok(())
    }
}
