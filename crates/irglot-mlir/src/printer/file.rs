//! A whole file: aliases, the module, and the metadata section.

use std::io;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_syntax::{Diagnostic, limits};

use super::aliased_ops::AliasedOps;
use super::names::Names;
use super::{PrintError, PrintOptions, Printer};
use crate::bytecode::ResourceValue;
use crate::program::Resource;
use crate::registry::Definitions;
use crate::{Program, Registry, codes};

/// A smaller module is printed before another thread would have started.
const FEWEST_OPS_FOR_THREADS: usize = 4096;

pub(crate) fn print(
    program: &Program,
    registry: &Registry,
    options: &PrintOptions,
    out: &mut dyn io::Write,
) -> Result<(), PrintError> {
    let (module, extras) = (&program.module, &program.extras);
    if let Some(name) = extras.first_opaque.filter(|_| options.generic) {
        let message =
            format!("`{}` has no definition, so its generic form is not known", module.source().slice(name));
        let error = Diagnostic::syntax(codes::OPAQUE, name, message);
        return Err(PrintError::Refused(
            error.with_help("load its dialect with `--dialect`, or drop `--generic`"),
        ));
    }

    let budget = limits::PRINTED_LINE + 4 * module.source().size();
    let mut printer = Printer::new(module.context(), registry, options.clone(), budget);
    printer.sink = Some(out);
    printer.is_verified = program.is_verified();
    printer.extras = Some(extras).filter(|_| program.config.shortcuts);
    let mut names = Names::default();
    let mut choose_names = || names = names_of(program, registry, options);
    if module.op_count() < FEWEST_OPS_FOR_THREADS || !program.config.shortcuts {
        choose_names();
        printer.choose_aliases(program);
    } else {
        printer.may_share = extras.is_in_post_order;
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| choose_names());
            printer.choose_aliases(program);
        });
    }
    printer.names = Arc::new(names);
    printer.ops(module.body(), false);
    printer.alias_definitions(true);
    printer.metadata(program);
    printer.write("\n").flush();
    printer.failure.map_or(Ok(()), Err)
}

fn names_of(program: &Program, registry: &Registry, options: &PrintOptions) -> Names {
    let module = &program.module;
    let definitions = Definitions::new(registry, module.context());
    match program.extras.first_opaque {
        Some(_) => Names::as_written(module),
        None => Names::canonical(module, (!options.generic).then_some(&definitions)),
    }
}

/// Whether text that is printed as it is may refer to a location's alias.
fn has_hidden_location(program: &Program) -> bool {
    let source = program.module.source();
    let is_location =
        |alias: &&crate::Alias| program.module.context().attr(alias.value).as_location().is_some();
    let head = |op: irglot_ir::Op<'_>| {
        let end = op.regions().next_back().map_or(op.span().end(), |region| region.span().start());
        source.slice(irglot_syntax::Span::new(op.span().start(), end)).matches("loc(").count()
            > usize::from(op.location().is_some() && op.regions().len() == 0)
    };
    program.aliases().iter().any(|alias| is_location(&alias))
        && (program.extras.has_hidden_alias_use
            || program.module.walk().filter(|op| op.is_opaque()).any(head))
}

impl<'m> Printer<'m> {
    /// Prints the definitions that stand above the module too.
    fn choose_aliases(&mut self, program: &'m Program) {
        if program.extras.first_opaque.is_some() || program.extras.has_hidden_alias_use {
            return self.keep_source_aliases(program, self.options.debuginfo || has_hidden_location(program));
        }
        // Every op has a location, and every location an alias.
        self.aliases.start_collecting(
            (program.config.shortcuts && !self.options.debuginfo)
                .then(|| AliasedOps::of(&program.module, &self.definitions)),
        );
        self.ops(program.module.body(), false);
        self.out.clear();
        self.distinct_numbers.clear();
        self.aliases.finish_collecting();
        self.alias_definitions(false);
    }

    /// Prints the resources that are referred to, and all that irglot cannot see the uses of.
    fn metadata(&mut self, program: &'m Program) {
        let is_builtin = |resource: &&Resource| !resource.is_external && resource.group == "builtin";
        let all = program.extras.resources.iter();
        let mut resources: Vec<&Resource> = Vec::new();
        if program.extras.first_opaque.is_some() {
            resources.extend(all.clone().filter(is_builtin));
        } else {
            let by_key: HashMap<&str, &Resource> =
                all.clone().filter(is_builtin).map(|resource| (resource.key.as_str(), resource)).collect();
            let mut seen = HashSet::default();
            let keys = self.resource_keys.iter().filter(|&&key| seen.insert(key));
            resources.extend(keys.filter_map(|&key| by_key.get(self.context.name(key))));
        }
        if self.options.elide_constants {
            resources.clear();
        }
        resources.extend(all.filter(|resource| !is_builtin(resource)));
        resources.sort_by_key(|resource| resource.is_external);
        if resources.is_empty() {
            return;
        }

        let sections = resources.chunk_by(|left, right| left.is_external == right.is_external);
        self.write("\n{-#\n").separated(",\n", sections, |printer, section| {
            printer.write(if section[0].is_external {
                "  external_resources: {\n"
            } else {
                "  dialect_resources: {\n"
            });
            let groups = section.chunk_by(|left, right| left.group == right.group);
            printer
                .separated(",\n", groups, |printer, group| printer.resource_group(program, group))
                .write("\n  }")
        });
        self.write("\n#-}\n");
    }

    fn resource_group(&mut self, program: &Program, group: &[&Resource]) -> &mut Self {
        self.write("    ").write(&group[0].group).write(": {\n");
        self.separated(",\n", group, |printer, resource| {
            printer.flush_if_full();
            printer.write("      ").keyword_or_string(&resource.key).write(": ");
            if let Some(value) = &resource.binary {
                return printer.binary_resource(value);
            }
            match program.module.source().slice(resource.value) {
                blob if blob.starts_with("\"0x") => {
                    printer.write("\"0x").write(&blob[3..].to_ascii_uppercase())
                }
                other => printer.write(other),
            }
        });
        self.write("\n    }")
    }

    fn binary_resource(&mut self, value: &ResourceValue) -> &mut Self {
        match value {
            ResourceValue::Bool(value) => self.display(value),
            ResourceValue::String(bytes) => self.string(bytes),
            ResourceValue::Blob { alignment, bytes } => {
                self.write("\"0x");
                for piece in [&alignment.to_le_bytes()[..]].into_iter().chain(bytes.chunks(1 << 16)) {
                    self.write(&const_hex::encode_upper(piece)).flush_if_full();
                }
                self.write("\"")
            }
        }
    }
}
