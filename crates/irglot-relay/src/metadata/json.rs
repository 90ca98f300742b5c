//! The metadata as TVM's JSON has it. Parts are borrowed, so that errors have spans and tensors stay in the source.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Section<'s> {
    pub root: usize,
    #[serde(borrow)]
    pub nodes: Vec<&'s RawValue>,
    #[serde(borrow, default)]
    pub b64ndarrays: Vec<Text<'s>>,
    #[serde(default)]
    pub attrs: BTreeMap<String, String>,
}

/// A string, which is a copy only if it has escapes.
#[derive(Deserialize)]
pub(super) struct Text<'s>(#[serde(borrow)] pub Cow<'s, str>);

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Node {
    pub type_key: String,
    #[serde(alias = "global_key", skip_serializing_if = "Option::is_none")]
    pub repr_str: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repr_b64: Option<String>,
    /// Numbers and the indices of nodes are strings too.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attrs: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub data: Vec<usize>,
}
