//! The answer to one request, after RFC 9110.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::time::Instant;

use bytes::Bytes;
use http_range_header::{RangeUnsatisfiableError, parse_range_header};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::http::response::Builder;
use hyper::{Method, Response, StatusCode, Uri};

use super::Shared;
use super::site::{Found, Opened, Site};
use crate::media::{self, CODINGS};

pub(super) enum Content {
    Bytes(Bytes),
    /// So many bytes from where the file stands.
    File(File, u64),
}

pub(super) fn reply(shared: &Shared, request: &Parts, arrived: Instant) -> Response<Content> {
    let mut response = route(shared, request, arrived);
    let headers = response.headers_mut();
    headers.insert(header::VARY, HeaderValue::from_static("Accept-Encoding, Origin"));
    // A game on another local server may fetch from this one, but no site on the web may.
    if let Some(origin) = request.headers.get(header::ORIGIN).filter(|it| is_local(it.as_bytes())) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
        for list in [header::ACCESS_CONTROL_ALLOW_HEADERS, header::ACCESS_CONTROL_EXPOSE_HEADERS] {
            headers.insert(list, HeaderValue::from_static("*"));
        }
    }
    response
}

fn route(shared: &Shared, request: &Parts, arrived: Instant) -> Response<Content> {
    // A site can point its own name at 127.0.0.1, and would then be reading its own origin.
    let authority = request.uri.authority().map(|authority| authority.as_str());
    if !authority.or(text(request, header::HOST)).is_none_or(|host| is_local(host.as_bytes())) {
        return bare(status(StatusCode::FORBIDDEN), "Ask for 127.0.0.1 or localhost.\n");
    }
    let allow = |code| status(code).header(header::ALLOW, "GET, HEAD, OPTIONS");
    match request.method {
        Method::GET | Method::HEAD => {}
        Method::OPTIONS => return bare(allow(StatusCode::OK), ""),
        _ => return bare(allow(StatusCode::METHOD_NOT_ALLOWED), ""),
    }
    let found = match shared.site.find(request.uri.path()) {
        Found::File(path) => shared.site.file(&path).map(|opened| (path, opened)),
        Found::Elsewhere(path) => {
            let query = request.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            return bare(status(StatusCode::FOUND).header(header::LOCATION, path + &query), "");
        }
        Found::Nothing => None,
    };
    let Some((path, opened)) = found else {
        return bare(status(StatusCode::NOT_FOUND), "No such file.\n");
    };

    if let Some(recorder) = shared.recorder.as_ref().filter(|_| request.method == Method::GET) {
        recorder.note(&shared.site, &path, arrived);
    }
    let may_be_kept = shared.recorder.is_none() && media::is_hashed(&path);
    let caching = if may_be_kept { media::IMMUTABLE } else { media::REVALIDATE };
    let mut response = file(&shared.site, request, &path, opened);
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static(caching));
    response.headers_mut().extend(shared.headers.clone());
    response
}

fn file(site: &Site, request: &Parts, path: &str, mut opened: Opened) -> Response<Content> {
    let (media, version) = (site.media(path), opened.version());
    let is_same = |tag| tag == format!("\"{version}\"");
    // Ranges count the file's own bytes, which is what a client has if it resumes.
    let range = text(request, header::RANGE)
        .filter(|_| text(request, header::IF_RANGE).is_none_or(is_same))
        .map(|range| parse_range_header(range)?.validate(opened.len));
    let packed = (site.compress && range.is_none() && media.encoding.is_none())
        .then(|| packed(site, request, path, &opened))
        .flatten();

    let tag = match &packed {
        Some((coding, _)) => format!("\"{version}-{coding}\""),
        None => format!("\"{version}\""),
    };
    let head = Response::builder().header(header::ETAG, &tag);
    if text(request, header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(&tag)) {
        let unchanged = head.status(StatusCode::NOT_MODIFIED).body(Content::Bytes(Bytes::new()));
        return unchanged.expect("valid headers");
    }
    if let Some(Err(RangeUnsatisfiableError::Unsatisfiable)) = range {
        let head = head.header(header::CONTENT_RANGE, format!("bytes */{}", opened.len));
        return bare(head.status(StatusCode::RANGE_NOT_SATISFIABLE), "");
    }

    let mut head = head
        .header(header::CONTENT_TYPE, media.content_type)
        .header(header::ACCEPT_RANGES, "bytes");
    if let Some(coding) = packed.as_ref().map(|(coding, _)| *coding).or(media.encoding) {
        head = head.header(header::CONTENT_ENCODING, coding);
    }
    // Several ranges, or malformed ones, may be answered with the whole.
    match (packed, range.and_then(Result::ok).as_deref()) {
        (Some((_, content)), _) => with(head, content),
        (None, Some([range])) if opened.file.seek(SeekFrom::Start(*range.start())).is_ok() => {
            let (first, last, len) = (range.start(), range.end(), opened.len);
            let head = head.header(header::CONTENT_RANGE, format!("bytes {first}-{last}/{len}"));
            let content = Content::File(opened.file, last + 1 - first);
            with(head.status(StatusCode::PARTIAL_CONTENT), content)
        }
        _ => with(head, Content::File(opened.file, opened.len)),
    }
}

/// The smallest form that the client accepts, and its coding.
fn packed(
    site: &Site,
    request: &Parts,
    path: &str,
    plain: &Opened,
) -> Option<(&'static str, Content)> {
    let accepts = |coding: &str| {
        text(request, header::ACCEPT_ENCODING).unwrap_or("").split(',').any(|offer| {
            let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
            let weight = weight.trim().trim_start_matches("q=").parse().unwrap_or(1.0_f32);
            name.trim().eq_ignore_ascii_case(coding) && weight > 0.0
        })
    };
    // A build writes the two in any order. One that is older still was made from other bytes.
    let is_fresh = |sibling: &Opened| {
        !plain.modified.duration_since(sibling.modified).is_ok_and(|age| age.as_secs() >= 60)
    };
    let sibling = |(coding, extension): (&'static str, &str)| {
        let sibling = site.file(&format!("{path}{extension}")).filter(is_fresh)?;
        Some((coding, Content::File(sibling.file, sibling.len)))
    };
    CODINGS
        .into_iter()
        .filter(|(coding, _)| accepts(coding))
        .find_map(sibling)
        .or_else(|| Some(("gzip", Content::Bytes(accepts("gzip").then(|| site.gzipped(path))??))))
}

fn is_local(address: &[u8]) -> bool {
    let host = Uri::try_from(address).ok().and_then(|uri| Some(uri.host()?.to_lowercase()));
    host.is_some_and(|host| {
        matches!(host.as_str(), "127.0.0.1" | "[::1]" | "localhost") || host.ends_with(".localhost")
    })
}

fn text(request: &Parts, name: HeaderName) -> Option<&str> {
    request.headers.get(name)?.to_str().ok()
}

fn status(code: StatusCode) -> Builder {
    Response::builder().status(code)
}

fn bare(head: Builder, message: &'static str) -> Response<Content> {
    with(head.header(header::CONTENT_TYPE, "text/plain"), Content::Bytes(message.into()))
}

fn with(head: Builder, content: Content) -> Response<Content> {
    let len = match &content {
        Content::Bytes(bytes) => bytes.len() as u64,
        Content::File(_, len) => *len,
    };
    head.header(header::CONTENT_LENGTH, len).body(content).expect("valid headers")
}
