//! Reads the XML of sheets and maps.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;
use roxmltree::{Document, ParsingOptions};

use crate::Fault;

/// Groups and properties nest a few deep. Far more would overflow a reader's stack.
const MAX_DEPTH: usize = 60;

/// A file's text: in UTF-8, unless its byte order mark or an XML declaration says otherwise.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\A<\?xml[^>]*encoding=["']([\w-]+)"#).expect("a valid pattern")
    });
    let declared = DECLARATION.captures(bytes).and_then(|groups| Encoding::for_label(&groups[1]));
    // A declaration that can be read bytewise is not in UTF-16, whatever it says.
    declared.unwrap_or(UTF_8).output_encoding().decode(bytes).0
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>, Fault> {
    // No editor declares any, and with them a small file can expand to fill the memory.
    if text.contains("<!ENTITY") {
        return Err(Fault::Unsupported("XML entities of its own".into()));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(Fault::damaged)?;
    let is_too_deep = |node: roxmltree::Node| node.ancestors().nth(MAX_DEPTH + 1).is_some();
    if document.descendants().filter(roxmltree::Node::is_element).any(is_too_deep) {
        return Err(Fault::TooLarge(format!("its elements nest more than {MAX_DEPTH} deep")));
    }
    Ok(document)
}
