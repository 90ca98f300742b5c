//! Reads locations as stacks. JAX writes `"op name"(callsite("function"("file":1:2) at …))`.

use irglot_ir::semantics::{Frame, Frames, Provenance, Spelling};
use irglot_ir::{Attr, Location, Op};
use irglot_syntax::limits;

use crate::Program;

/// The places in a location, innermost first. Of those that are fused, the first that has a file counts.
fn frames(location: Attr<'_>) -> impl Iterator<Item = Frame<'_>> {
    enum Step<'c> {
        /// A location, with the name that directly encloses it.
        Visit(Attr<'c>, Option<&'c str>),
        /// The rest of a fused location, in case no frame is found after so many.
        Otherwise(&'c [irglot_ir::AttrId], usize),
    }
    let context = location.context();
    let (mut pending, mut found) = (vec![Step::Visit(location, None)], 0);
    let mut steps = 0..limits::LOCATION_PARTS;
    std::iter::from_fn(move || {
        loop {
            steps.next()?;
            let visit = |id, name| Step::Visit(context.attr(id), name);
            let (part, function) = match pending.pop()? {
                Step::Visit(part, function) => (part, function),
                Step::Otherwise([next, rest @ ..], before) if before == found => {
                    pending.extend([Step::Otherwise(rest, found), visit(*next, None)]);
                    continue;
                }
                Step::Otherwise(..) => continue,
            };
            match part.as_location() {
                Some(&Location::File { path, line, .. }) => {
                    found += 1;
                    return Some(Frame {
                        file: context.name(path).into(),
                        line,
                        function: function.map(Into::into),
                    });
                }
                Some(&Location::Name { name, child }) => {
                    // The outermost name is the op's.
                    pending.push(visit(child, (part != location).then(|| context.name(name))));
                }
                Some(&Location::CallSite { callee, caller }) => {
                    pending.extend([visit(caller, None), visit(callee, None)]);
                }
                Some(Location::Fused { locations, .. }) => pending.push(Step::Otherwise(locations, found)),
                _ => {}
            }
        }
    })
}

impl Provenance for Program {
    fn location_text(&self, op: Op<'_>) -> Option<String> {
        op.location().map(|location| self.attr_text(location))
    }

    fn traced_name(&self, op: Op<'_>) -> Option<String> {
        match *op.location()?.as_location()? {
            Location::Name { name, .. } => Some(op.context().name(name).to_owned()),
            _ => None,
        }
    }

    fn frames<'m>(&'m self, op: Op<'m>) -> Frames<'m> {
        Box::new(op.location().into_iter().flat_map(frames))
    }

    fn stack_id(&self, op: Op<'_>) -> Option<usize> {
        Some(op.location()?.id().index())
    }
}
