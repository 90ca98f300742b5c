//! Holds the names that users can reach to `surface.txt`, so that none comes or goes by accident.
//! `BLESS=1` rewrites that file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::{Attribute, ImplItem, Item, Meta, TraitItem, Type, UseTree, Visibility};
use walkdir::WalkDir;

/// The public methods, fields and variants of each type of a crate.
type Members = BTreeMap<String, BTreeSet<String>>;

fn items_of(path: &Path) -> Vec<Item> {
    syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items
}

fn is_shown(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    let hides = |attribute: &Attribute| match &attribute.meta {
        Meta::List(list) => list.path.is_ident("doc") && list.tokens.to_string() == "hidden",
        _ => false,
    };
    matches!(visibility, Visibility::Public(_)) && !attributes.iter().any(hides)
}

/// The type that `item` defines or implements, and the members that it gives it.
fn members_of_item(item: &Item) -> Option<(String, Vec<String>)> {
    let (name, members) = match item {
        Item::Struct(item) if is_shown(&item.vis, &[]) => {
            let fields = item.fields.iter().filter(|field| is_shown(&field.vis, &field.attrs));
            (&item.ident, fields.filter_map(|field| field.ident.as_ref()).collect::<Vec<_>>())
        }
        Item::Enum(item) if is_shown(&item.vis, &[]) => {
            (&item.ident, item.variants.iter().map(|variant| &variant.ident).collect())
        }
        Item::Trait(item) if is_shown(&item.vis, &[]) => {
            let methods = item.items.iter().filter_map(|member| match member {
                TraitItem::Fn(method) => Some(&method.sig.ident),
                _ => None,
            });
            (&item.ident, methods.collect())
        }
        Item::Impl(item) => {
            let Type::Path(ty) = &*item.self_ty else { return None };
            let members = item.items.iter().filter_map(|member| match member {
                ImplItem::Fn(method) => is_shown(&method.vis, &method.attrs).then_some(&method.sig.ident),
                ImplItem::Const(value) => is_shown(&value.vis, &value.attrs).then_some(&value.ident),
                _ => None,
            });
            (&ty.path.segments.last()?.ident, members.collect())
        }
        _ => return None,
    };
    Some((name.to_string(), members.iter().map(ToString::to_string).collect()))
}

fn members_of_crate(name: &str) -> Members {
    let mut members = Members::new();
    for entry in WalkDir::new(Path::new("..").join(name.replace('_', "-")).join("src")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            for (ty, names) in items_of(&path).iter().filter_map(members_of_item) {
                members.entry(ty).or_default().extend(names);
            }
        }
    }
    members
}

fn used_names(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => used_names(&path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(used_names).collect(),
        UseTree::Name(name) => vec![name.ident.to_string()],
        UseTree::Rename(_) | UseTree::Glob(_) => panic!("export each item by its own name"),
    }
}

#[derive(Default)]
struct Surface {
    crates: BTreeMap<String, Members>,
    lines: BTreeSet<String>,
}

impl Surface {
    fn add_module(&mut self, module: &str, items: &[Item]) {
        for item in items {
            match item {
                Item::Mod(inner) if is_shown(&inner.vis, &inner.attrs) => {
                    let path = format!("{module}::{}", inner.ident);
                    match &inner.content {
                        Some((_, items)) => self.add_module(&path, items),
                        None => self.add_module(&path, &items_of(format!("src/{}.rs", inner.ident).as_ref())),
                    }
                }
                Item::Use(export) if is_shown(&export.vis, &export.attrs) => {
                    self.add_export(module, &export.tree)
                }
                _ => {}
            }
        }
    }

    fn add_export(&mut self, module: &str, tree: &UseTree) {
        let UseTree::Path(path) = tree else { panic!("a whole crate is exported") };
        let origin = Some(path.ident.to_string()).filter(|name| name.starts_with("irglot_"));
        let origin = origin.unwrap_or_else(|| "irglot".to_owned());
        let members = self.crates.entry(origin).or_insert_with_key(|name| members_of_crate(name));
        for name in used_names(tree) {
            let own = members.get(&name).into_iter().flatten();
            self.lines.extend(own.map(|member| format!("{module}::{name}::{member}\n")));
            self.lines.insert(format!("{module}::{name}\n"));
        }
    }
}

#[test]
fn the_public_names_are_those_listed() {
    let mut surface = Surface::default();
    surface.add_module("irglot", &items_of("src/lib.rs".as_ref()));
    surface.add_module("irglot", &items_of("src/parts.rs".as_ref()));
    if std::env::var_os("BLESS").is_some() {
        fs::write("tests/surface.txt", surface.lines.iter().cloned().collect::<String>()).unwrap();
    }
    let listed = fs::read_to_string("tests/surface.txt").unwrap();
    let listed: BTreeSet<String> = listed.lines().map(|line| format!("{line}\n")).collect();
    let changed: Vec<_> = listed.symmetric_difference(&surface.lines).collect();
    assert!(changed.is_empty(), "these came or went (BLESS=1 accepts that): {changed:#?}");
}
