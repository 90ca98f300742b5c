//! Reads the fields of an item into a definition, which is empty unless the item amends it.

use super::{Reader, Result};
use crate::{
    Arity, AttributeField, EnumCase, EnumDefinition, Expr, Field, OpDefinition, ParametricDefinition, Syntax,
};

impl Reader<'_> {
    /// constraint ::= '=' expr
    pub fn constraint(&mut self, constraint: &mut Expr) -> Result<()> {
        self.indent = 0;
        self.expect("=")?;
        *constraint = self.expr()?;
        self.end_line()
    }

    /// op-field ::= ('operand' | 'result' | 'region' | 'successor') field
    ///            | ('attribute' | 'property') attribute-field
    ///            | 'traits' expr (',' expr)* | 'where' expr | 'syntax' syntax | 'without' removal (',' removal)*
    pub fn op(&mut self, op: &mut OpDefinition) -> Result<()> {
        while self.next_field()? {
            let start = self.position;
            match self.name("a field")? {
                "operand" => self.field(&mut op.operands)?,
                "result" => self.field(&mut op.results)?,
                "region" => self.field(&mut op.regions)?,
                "successor" => self.field(&mut op.successors)?,
                "attribute" => self.attribute_field(&mut op.attributes, false)?,
                "property" => self.attribute_field(&mut op.attributes, true)?,
                "traits" => self.traits(&mut op.traits)?,
                "where" => op.relations.push(self.expr()?),
                "syntax" => op.syntax = self.syntax()?,
                "without" => self.removals(|removal| remove_from_op(op, removal))?,
                other => return Err(self.error_from(start, &format!("an op has no field `{other}`"))),
            }
        }
        Ok(())
    }

    /// parametric-field ::= 'parameter' attribute-field | 'traits' … | 'syntax' … | 'without' …
    pub fn parametric(&mut self, item: &mut ParametricDefinition) -> Result<()> {
        while self.next_field()? {
            let start = self.position;
            match self.name("a field")? {
                "parameter" => self.attribute_field(&mut item.parameters, false)?,
                "traits" => self.traits(&mut item.traits)?,
                "syntax" => item.syntax = self.syntax()?,
                "without" => self.removals(|removal| match removal {
                    Expr::Variable(name) => remove(&mut item.parameters, |it| it.name == *name),
                    _ => remove_trait(&mut item.traits, removal),
                })?,
                other => {
                    return Err(
                        self.error_from(start, &format!("a type or attribute has no field `{other}`"))
                    );
                }
            }
        }
        Ok(())
    }

    /// enum-field ::= 'width' integer | 'flags' string | 'traits' … | 'cases' case (',' case)* | 'without' …
    pub fn enumeration(&mut self, item: &mut EnumDefinition) -> Result<()> {
        while self.next_field()? {
            let start = self.position;
            match self.name("a field")? {
                "width" => match self.integer()? {
                    width @ 1..=64 => item.width = width as u32,
                    _ => return Err(self.error_from(start, "an enum is 1 to 64 bits wide")),
                },
                "flags" => item.separator = Some(self.string()?),
                "traits" => self.traits(&mut item.traits)?,
                "cases" => self.cases(&mut item.cases)?,
                "without" => {
                    self.removals(|case| remove(&mut item.cases, |it| case.as_word() == Some(&it.name)))?
                }
                other => return Err(self.error_from(start, &format!("an enum has no field `{other}`"))),
            }
        }
        Ok(())
    }

    /// upgrade-field ::= expr (',' expr)*
    pub fn steps(&mut self, steps: &mut Vec<Expr>) -> Result<()> {
        while self.next_field()? {
            steps.extend(self.separated(",", Self::expr)?);
        }
        Ok(())
    }

    /// case ::= (name | string) ('=' integer)?
    fn cases(&mut self, cases: &mut Vec<EnumCase>) -> Result<()> {
        loop {
            let name =
                if self.peek() == Some(b'"') { self.string()? } else { self.name("a case")?.to_owned() };
            let next = cases.last().map_or(0, |case| case.value.wrapping_add(1));
            cases.push(EnumCase::new(name, if self.eat("=") { self.integer()? } else { next }));
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// field ::= name (':' arity? expr?)?
    /// arity ::= 'optional' | 'variadic' | 'variadic' '(' '$' name ')'
    fn field(&mut self, fields: &mut Vec<Field>) -> Result<()> {
        let mut field = Field::new(self.name("a name")?, Arity::One, Expr::name("any"));
        let existing = self.replaced(&field.name, fields.iter().map(|it| &it.name))?;
        if self.eat(":") {
            if self.eat_keyword("optional") {
                field.arity = Arity::Optional;
            } else if self.eat_keyword("variadic") {
                field.arity = Arity::Variadic;
                if self.rest().starts_with("($") {
                    self.position += 2;
                    field.arity = Arity::Nested(self.name("the attribute with the lengths")?.to_owned());
                    self.expect(")")?;
                }
            }
            if field.arity == Arity::One || self.peek().is_some() {
                field.constraint = self.expr()?;
            }
        }
        place(fields, existing, field);
        Ok(())
    }

    /// attribute-field ::= name ':' 'optional'? expr ('=' expr)?
    fn attribute_field(&mut self, fields: &mut Vec<AttributeField>, native: bool) -> Result<()> {
        let name = self.name("a name")?.to_owned();
        let existing = self.replaced(&name, fields.iter().map(|it| &it.name))?;
        self.expect(":")?;
        let optional = self.eat_keyword("optional");
        let constraint = self.expr()?;
        let default = if self.eat("=") { Some(self.expr()?) } else { None };
        place(fields, existing, AttributeField { name, optional, native, constraint, default });
        Ok(())
    }

    /// The position of the field that the one just named replaces. Only an amendment may repeat a name.
    fn replaced<'n>(&self, name: &str, mut names: impl Iterator<Item = &'n String>) -> Result<Option<usize>> {
        let existing = names.position(|it| it == name);
        if existing.is_some() && !self.amending {
            return Err(self.error_from(self.position - name.len(), &format!("`{name}` is declared twice")));
        }
        Ok(existing)
    }

    fn traits(&mut self, traits: &mut Vec<Expr>) -> Result<()> {
        traits.extend(self.separated(",", Self::expr)?);
        Ok(())
    }

    /// syntax ::= 'custom' | 'none' | elements
    fn syntax(&mut self) -> Result<Syntax> {
        let start = self.position;
        if self.eat_keyword("none") {
            return Ok(Syntax::None);
        }
        if self.eat_keyword("custom") && self.peek().is_none() {
            return Ok(Syntax::Custom);
        }
        self.position = start;
        self.format().map(Syntax::Format)
    }

    /// removal ::= '$' name | trait-name | 'where'
    fn removals(&mut self, mut remove: impl FnMut(&Expr) -> bool) -> Result<()> {
        loop {
            let start = self.next_token().0;
            let removal = self.expr()?;
            if !remove(&removal) {
                return Err(self.error_from(start, &format!("there is no `{removal}` to remove")));
            }
            if !self.eat(",") {
                return Ok(());
            }
        }
    }
}

fn place<T>(items: &mut Vec<T>, existing: Option<usize>, item: T) {
    match existing {
        Some(index) => items[index] = item,
        None => items.push(item),
    }
}

fn remove<T>(items: &mut Vec<T>, matches: impl Fn(&T) -> bool) -> bool {
    let before = items.len();
    items.retain(|item| !matches(item));
    items.len() < before
}

fn remove_trait(traits: &mut Vec<Expr>, removal: &Expr) -> bool {
    remove(traits, |it| it.as_call().is_some_and(|(name, _)| Some(name) == removal.as_word()))
}

fn remove_from_op(op: &mut OpDefinition, removal: &Expr) -> bool {
    match removal {
        Expr::Variable(name) => {
            let groups = [&mut op.operands, &mut op.results, &mut op.regions, &mut op.successors];
            remove(&mut op.attributes, |it| it.name == *name)
                || groups.into_iter().any(|fields| remove(fields, |it| it.name == *name))
        }
        _ if removal.as_word() == Some("where") => remove(&mut op.relations, |_| true),
        _ => remove_trait(&mut op.traits, removal),
    }
}
