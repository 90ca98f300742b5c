//! Which line of the user's own program each op stands for.

use std::sync::Arc;

use foldhash::HashMap;
use irglot_ir::semantics::{Frame, Role, Semantics};
use irglot_ir::{Op, OpId};
use irglot_syntax::with_stack;
use serde::Serialize;

use crate::index::Index;

/// Parts of the paths of installed packages, of Python's own library, and of frameworks in a source tree.
const LIBRARY_PATHS: [&str; 7] = [
    "site-packages",
    "dist-packages",
    "/lib/python",
    "<frozen ",
    "jax/_src/",
    "jax/experimental/",
    "third_party/py/",
];

/// The packages that models are written with. A dump often has their paths without the folder that they are installed in.
const FRAMEWORKS: [&str; 12] = [
    "chex",
    "einops",
    "equinox",
    "flax",
    "haiku",
    "jax",
    "jaxlib",
    "keras",
    "optax",
    "tensorflow",
    "torch",
    "triton",
];

fn is_library(frame: &Frame<'_>) -> bool {
    LIBRARY_PATHS.iter().any(|part| frame.file.contains(part))
        || frame.file.split_once('/').is_some_and(|(package, _)| FRAMEWORKS.contains(&package))
}

/// Where an op came from.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// The innermost frame of the user's own code, such as `model.py:11`.
    pub source: Option<String>,
    /// The front end's name for the op, such as `jit(step)/dot_general`.
    pub op_name: Option<String>,
    /// The stack that made it, innermost first.
    pub stack: Vec<StackFrame>,
}

/// One call in a stack.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StackFrame {
    /// The source file.
    pub file: String,
    /// The line, from 1; 0 where the front end has names in place of lines.
    pub line: u32,
    /// The function, if it is known.
    pub function: Option<String>,
}

/// `model.py:11 in layer`
impl std::fmt::Display for StackFrame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Frame { file: self.file.as_str().into(), line: self.line, function: None }.fmt(f)?;
        self.function.iter().try_for_each(|function| write!(f, " in {function}"))
    }
}

/// What takes the whole program to find out about one op, for all ops.
pub struct Links {
    /// By op: the op whose stack counts for it.
    witnesses: Vec<Option<OpId>>,
    callees: HashMap<OpId, Vec<OpId>>,
}

impl Links {
    /// Looks through a program once.
    pub fn of(program: &dyn Semantics) -> Self {
        let index = Index::new(program);
        let mut sources = Sources::new(&index);
        let mut links =
            Self { witnesses: vec![None; index.module().op_count()], callees: HashMap::default() };
        for &op in &index.ops {
            links.witnesses[op.id().index()] = sources.witness(op).map(Op::id);
            if let callees @ [_, ..] = index.references(op) {
                links.callees.insert(op.id(), callees.iter().map(|callee| callee.id()).collect());
            }
        }
        links
    }

    /// The definitions that an op names.
    pub fn callees(&self, op: Op<'_>) -> &[OpId] {
        self.callees.get(&op.id()).map_or(&[], Vec::as_slice)
    }

    /// Where an op of the same program came from.
    pub fn origin(&self, program: &dyn Semantics, op: Op<'_>) -> Origin {
        let witness = program.module().op(self.witnesses[op.id().index()].unwrap_or(op.id()));
        let stack = program.frames(witness).map(|frame| StackFrame {
            file: frame.file.into(),
            line: frame.line,
            function: frame.function.map(Into::into),
        });
        let source = users_frame(program, witness).map(|frame| frame.to_string());
        Origin { source, op_name: program.traced_name(op), stack: stack.collect() }
    }
}

/// The innermost frame of the user's own code, or else of any.
fn users_frame<'m>(program: &'m dyn Semantics, op: Op<'m>) -> Option<Frame<'m>> {
    program.frames(op).find(|frame| !is_library(frame)).or_else(|| program.frames(op).next())
}

/// The frame that counts in a stack, and an op that has this stack.
type Found<'m> = Option<(Arc<Chosen<'m>>, Op<'m>)>;

/// A frame, with what is asked of it for each op.
struct Chosen<'m> {
    frame: Frame<'m>,
    text: String,
    is_users: bool,
}

pub(crate) struct Sources<'i, 'm> {
    index: &'i Index<'m>,
    /// By stack id.
    stacks: HashMap<usize, Option<Arc<Chosen<'m>>>>,
    /// By op with regions: what the ops in it inherit.
    inherited: HashMap<Op<'m>, Found<'m>>,
    /// The ops that name each definition, once they are asked for.
    callers: Option<HashMap<Op<'m>, Vec<Op<'m>>>>,
}

impl<'i, 'm> Sources<'i, 'm> {
    pub fn new(index: &'i Index<'m>) -> Self {
        Self { index, stacks: HashMap::default(), inherited: HashMap::default(), callers: None }
    }

    /// The line that an op stands for.
    pub fn of(&mut self, op: Op<'m>) -> Option<Frame<'m>> {
        self.find(op).map(|(chosen, _)| chosen.frame.clone())
    }

    /// Sets `text` to the same as it displays, in the memory that it has.
    pub fn write_text_of(&mut self, op: Op<'m>, text: &mut Option<String>) {
        match self.find(op) {
            Some((chosen, _)) => text.get_or_insert_default().clone_from(&chosen.text),
            None => *text = None,
        }
    }

    /// The op whose stack counts for `op`.
    pub fn witness(&mut self, op: Op<'m>) -> Option<Op<'m>> {
        self.find(op).map(|(_, witness)| witness)
    }

    /// An op that the compiler made, or that a library made with no frame of the user's, stands for the result of
    /// its callee (as a fusion does), or else for the loop or the call that it is in.
    fn find(&mut self, op: Op<'m>) -> Found<'m> {
        let index = self.index;
        let own = self.own(op).or_else(|| match index.references(op) {
            &[callee] => self.own(index.implicit_operands(callee).first()?.defining_op()?),
            _ => None,
        });
        if own.as_ref().is_some_and(|(chosen, _)| chosen.is_users) {
            return own;
        }
        let around = op.parent().and_then(|parent| with_stack(|| self.inherited_from(parent)));
        if own.is_none() || around.as_ref().is_some_and(|(chosen, _)| chosen.is_users) { around } else { own }
    }

    fn own(&mut self, op: Op<'m>) -> Found<'m> {
        let index = self.index;
        let choose = || {
            let frame = users_frame(**index, op)?;
            Some(Arc::new(Chosen { text: frame.to_string(), is_users: !is_library(&frame), frame }))
        };
        let chosen = match index.stack_id(op) {
            Some(id) => self.stacks.entry(id).or_insert_with(choose).clone(),
            None => choose(),
        };
        chosen.map(|chosen| (chosen, op))
    }

    /// A definition has the line of its callers, if they all have the same.
    fn inherited_from(&mut self, parent: Op<'m>) -> Found<'m> {
        if let Some(known) = self.inherited.get(&parent) {
            return known.clone();
        }
        // A recursion finds this.
        self.inherited.insert(parent, None);
        let found = match self.index.role(parent) {
            Role::Container => None,
            Role::Definition => {
                let mut callers = self.take_callers(parent).into_iter();
                let first = callers.next().and_then(|caller| self.find(caller));
                first
                    .filter(|(chosen, _)| callers.all(|other| self.of(other).as_ref() == Some(&chosen.frame)))
            }
            _ => self.find(parent),
        };
        self.inherited.insert(parent, found.clone());
        found
    }

    fn take_callers(&mut self, definition: Op<'m>) -> Vec<Op<'m>> {
        let index = self.index;
        let callers = self.callers.get_or_insert_with(|| {
            let mut callers: HashMap<Op<'m>, Vec<Op<'m>>> = HashMap::default();
            for &op in &index.ops {
                index.references(op).iter().for_each(|&callee| callers.entry(callee).or_default().push(op));
            }
            callers
        });
        callers.remove(&definition).unwrap_or_default()
    }
}
