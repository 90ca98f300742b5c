//! LLVM's attributes of values and of functions, which its own syntax and MLIR both have.

use crate::codes::unsupported;
use crate::program::{Builder, Callee, Memory, Operation, Read, Restriction, ValueId};

/// The attributes of a function that say something about what it does, without their arguments.
const PROMISES: [&str; 17] = [
    "memory",
    "readnone",
    "readonly",
    "writeonly",
    "argmemonly",
    "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly",
    "nounwind",
    "willreturn",
    "noreturn",
    "mustprogress",
    "nofree",
    "nosync",
    "norecurse",
    "nocallback",
    "speculatable",
    "nocreateundeforpoison",
];

/// Functions that LLVM knows by name, each also with `f` or `l` behind it.
const LIBRARY: &str = "abs labs llabs ffs ffsll fls flsll isdigit isascii toascii fabs copysign sqrt cbrt floor ceil \
    trunc round roundeven rint nearbyint lround llround lrint llrint fmin fmax fminimum_num fmaximum_num fdim fmod \
    remainder fma ldexp scalbn logb ilogb pow exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan asin acos atan \
    atan2 sinh cosh tanh asinh acosh atanh erf hypot cabs nextafter malloc calloc realloc free printf puts putchar \
    memcpy memmove memset memcmp bcmp memchr strlen strcmp strncmp strchr strcpy exit abort";

/// What a parameter, an argument or a result must be.
#[derive(Clone, Default)]
pub(super) struct ValueAttributes {
    pub restrictions: Vec<Restriction>,
    pub noundef: bool,
}

impl ValueAttributes {
    /// Whether an attribute of this name changes only how a value is passed.
    pub fn is_harmless(name: &str) -> bool {
        matches!(name, "zeroext" | "signext" | "noext" | "inreg" | "immarg")
    }

    pub fn apply(&self, builder: &mut Builder, mut value: ValueId) -> Read<ValueId> {
        for restriction in &self.restrictions {
            value = builder.apply(Operation::Restrict(restriction.clone()), &[value])?;
        }
        if self.noundef { builder.apply(Operation::WellDefined, &[value]) } else { Ok(value) }
    }
}

/// The attributes of a function or a call, each as LLVM writes it but without spaces.
#[derive(Clone, Default)]
pub(super) struct FunctionAttributes(pub Vec<Box<str>>);

fn name_of(attribute: &str) -> &str {
    attribute.split(['(', '=']).next().unwrap_or(attribute)
}

/// Whether an attribute allows reading and writing. Memory of the arguments needs a pointer among them.
fn access(attribute: &str, has_pointers: bool) -> (bool, bool) {
    let Some(places) = attribute.strip_prefix("memory(") else {
        return match attribute {
            "readnone" => (false, false),
            "readonly" => (true, false),
            "writeonly" => (false, true),
            "argmemonly" => (has_pointers, has_pointers),
            _ => (true, true),
        };
    };
    let mut places = places.split(',').filter(|place| has_pointers || !place.starts_with("argmem"));
    (places.clone().any(|place| place.contains("read")), places.any(|place| place.contains("write")))
}

impl FunctionAttributes {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|attribute| name_of(attribute) == name)
    }

    pub fn promises(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| &**it).filter(|attribute| PROMISES.contains(&name_of(attribute)))
    }

    /// An attribute under which floats are not IEEE's.
    pub fn float_mode(&self) -> Option<&str> {
        self.0.iter().map(|it| &**it).find(|attribute| {
            let flushes = attribute.contains("denormal")
                && ["preserve", "positive", "dynamic"].iter().any(|mode| attribute.contains(mode));
            flushes || *attribute == "strictfp" || attribute.ends_with("-fp-math\"=\"true\"")
        })
    }

    /// What is known of the function `name` at a call. `is_defined` says that its body is there to be inlined.
    pub fn callee(
        &self,
        builder: &mut Builder,
        name: &str,
        arguments: &[ValueId],
        is_defined: bool,
    ) -> Read<Callee> {
        if let Some(attribute) = ["convergent", "returns_twice"].into_iter().find(|name| self.has(name)) {
            return Err(unsupported(builder.span, format!("irglot does not model `{attribute}` calls")));
        }
        let is_library = |known| name.strip_prefix(known).is_some_and(|rest| matches!(rest, "" | "f" | "l"));
        if is_defined || LIBRARY.split(' ').any(is_library) {
            builder.doubt(format!("irglot does not look into `@{name}`"));
        }
        let mut scalars =
            arguments.iter().flat_map(|&argument| crate::program::scalars(builder.ty(argument)));
        let has_pointers = scalars.any(|scalar| *scalar == crate::program::Type::Pointer);
        let allows = self.promises().map(|attribute| access(attribute, has_pointers));
        let memory = match allows.fold((true, true), |all, one| (all.0 && one.0, all.1 && one.1)) {
            (false, false) => Memory::None,
            (true, false) => Memory::Read,
            (false, true) => Memory::Write,
            (true, true) => Memory::ReadWrite,
        };
        // Unwinding is a way not to return.
        let will_return = (self.has("willreturn") && self.has("nounwind")).then_some(true);
        let is_in_memory = |promise: &str| {
            matches!(name_of(promise), "memory" | "readnone" | "readonly" | "writeonly")
                && !promise.contains(':')
        };
        Ok(Callee {
            name: name.into(),
            memory,
            returns: if self.has("noreturn") { Some(false) } else { will_return },
            is_speculatable: self.has("speculatable") && memory == Memory::None && will_return.is_some(),
            promises: self.promises().filter(|promise| !is_in_memory(promise)).map(Box::from).collect(),
        })
    }
}
