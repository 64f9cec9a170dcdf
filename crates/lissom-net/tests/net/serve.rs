use std::io::Read;
use std::time::Duration;

use lissom_format::trace::Trace;
use lissom_net::serve::{Options, Protocol, Server, Throttle};

use crate::desk::{Desk, ask};

const HASHED: &str = "files/0123456789abcdef0123456789abcdef.webp";

fn game() -> (Desk, Options) {
    let desk = Desk::new();
    desk.write("game/index.html", "<p>hello");
    desk.write("game/main.js", "let a = 1;\n".repeat(100));
    desk.write("game/my level/é.bin", "0123456789");
    desk.write("private.txt", "outside");
    let options = Options::new(desk.path("game"));
    (desk, options)
}

#[test]
fn files_arrive_with_their_types_under_a_prefix() {
    let (desk, options) = game();
    let server = Server::start(Options { prefix: "play/it".into(), ..options }).unwrap();
    assert!(server.url().starts_with("http://127.0.0.1:") && server.url().ends_with("/play/it/"));
    let get = |path: &str| ask(server.url(), &format!("GET {path}"), &[]);
    assert_eq!(get("/play/it/?debug").body, b"<p>hello");
    assert_eq!(get("/play/it/my%20level//%C3%A9.bin?v=1").body, b"0123456789");
    assert_eq!(get("/play/it?a=1").header("location"), "/play/it/?a=1");
    assert_eq!(get("/").header("location"), "/play/it/");
    assert_eq!(get("/main.js").status, 404);
    for (path, content_type, encoding) in [
        ("a.wasm", "application/wasm", ""),
        ("a.PNG", "image/png", ""),
        ("a.ogg", "audio/ogg", ""),
        ("a.cconb", "application/octet-stream", ""),
        ("level.json.gz", "application/gzip", ""),
        ("main.js.gz", "text/javascript", "gzip"),
        ("Build/unity.wasm.br", "application/wasm", "br"),
    ] {
        desk.write(&format!("game/{path}"), "x");
        let got = get(&format!("/play/it/{path}"));
        assert_eq!(
            (got.header("content-type"), got.header("content-encoding")),
            (content_type, encoding)
        );
    }
}

#[test]
fn nothing_leaves_from_outside_the_folder_or_for_another_site() {
    let (desk, options) = game();
    #[cfg(unix)]
    for (link, to) in [("link.txt", "private.txt"), ("up", ""), ("index.html.gz", "private.txt")] {
        std::os::unix::fs::symlink(desk.path(to), desk.path("game").join(link)).unwrap();
    }
    let server = Server::start(options).unwrap();
    let absolute = format!("/{}", desk.path("private.txt").display());
    for path in [
        "/../private.txt",
        "/%2e%2e%2fprivate.txt",
        "/link.txt",
        "/up/private.txt",
        "/%00",
        &absolute,
    ] {
        assert_eq!(ask(server.url(), &format!("GET {path}"), &[]).status, 404, "{path}");
    }
    let get = |header| ask(server.url(), "GET /", &[header]);
    assert_eq!(get("Accept-Encoding: gzip").body, b"<p>hello");
    assert_eq!(get("Host: other.test").status, 403);
    assert_eq!(get("Origin: https://other.test").header("access-control-allow-origin"), "");
    let local = get("Origin: http://localhost:5173");
    assert_eq!(local.header("access-control-allow-origin"), "http://localhost:5173");
    assert_eq!(ask(server.url(), "PUT /main.js", &[]).status, 405);
}

#[test]
fn a_range_is_of_one_version_and_never_compressed() {
    let (desk, options) = game();
    let server = Server::start(options).unwrap();
    let get = |headers: &[&str]| ask(server.url(), "GET /main.js", headers);
    let part = get(&["Range: bytes=4-8", "Accept-Encoding: gzip"]);
    assert_eq!((part.status, part.header("content-range")), (206, "bytes 4-8/1100"));
    assert_eq!(part.body, b"a = 1");
    assert_eq!(get(&["Range: bytes=-3"]).body, b"1;\n");
    assert_eq!(get(&["Range: bytes=1100-"]).status, 416);
    assert_eq!(get(&[&format!("If-None-Match: {}", part.header("etag"))]).status, 304);
    let resume = ["Range: bytes=2-", &format!("If-Range: {}", part.header("etag"))];
    assert_eq!(get(&resume).status, 206);
    desk.write("game/main.js", "changed");
    assert_eq!(get(&resume).body, b"changed");
    let head = ask(server.url(), "HEAD /main.js", &[]);
    assert_eq!((head.header("content-length"), head.body.len()), ("7", 0));
}

#[test]
fn the_smallest_accepted_form_is_sent_and_logged() {
    let (desk, options) = game();
    let server = Server::start(options).unwrap();
    server.warm();
    let get =
        |codings| ask(server.url(), "GET /main.js", &[&format!("Accept-Encoding: {codings}")]);
    let (zipped, mut text) = (get("gzip, br"), String::new());
    flate2::read::GzDecoder::new(&zipped.body[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, desk.read("game/main.js"));
    desk.write("game/main.js.br", "brotli");
    assert_eq!(get("gzip, br").body, b"brotli");
    assert_eq!(get("br;q=0").header("content-encoding"), "");
    let sent: Vec<_> = server.requests().iter().map(|served| served.body_bytes).collect();
    assert_eq!(sent, [zipped.body.len() as u64, 6, 1100]);
    assert!(server.bytes_sent() > sent.iter().sum());

    let stale = std::fs::File::options().write(true).open(desk.path("game/main.js.br")).unwrap();
    stale.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(get("gzip, br").body, zipped.body);
}

#[test]
fn a_recording_has_logical_paths_and_adds_to_an_earlier_one() {
    let (desk, options) = game();
    desk.write(&format!("game/web/{HASHED}"), "page");
    let image = r#"{"size":[1,1],"texture":0}"#;
    let texture = format!(r#"{{"size":[2,1],"plain":{{"file":"{HASHED}","bytes":4}}}}"#);
    desk.write(
        "game/web/lissom-manifest.json",
        format!(
            r#"{{"version":1,"target":"web","images":{{"a.png":{image},"b.png":{image}}},"textures":[{texture}],"sounds":{{}},"files":{{}}}}"#
        ),
    );
    let record = |name: &str, paths: &[&str]| {
        let server = Server::start(Options { record: Some(desk.path(name)), ..options.clone() })?;
        for path in paths {
            let got = ask(server.url(), &format!("GET /{path}"), &[]);
            assert!(got.status == 404 || got.header("cache-control") == "no-cache");
        }
        server.recorded()
    };
    let paths = || {
        let trace = Trace::parse(desk.read("trace.txt").as_bytes()).unwrap();
        assert!(trace.uses.iter().all(|used| used.at_ms.is_some()));
        trace.uses.into_iter().map(|used| used.path).collect::<Vec<_>>()
    };
    let played = ["", "gone", "web/lissom-manifest.json", &format!("web/{HASHED}"), "index.html"];
    assert_eq!(record("trace.txt", &played).unwrap(), 3);
    assert_eq!(paths(), ["index.html", "a.png", "b.png"]);
    record("trace.txt", &["main.js"]).unwrap();
    assert_eq!(paths(), ["index.html", "main.js", "a.png", "b.png"]);

    assert!(record("private.txt", &[]).unwrap_err().to_string().contains("is no recording"));
    assert_eq!(desk.read("private.txt"), "outside");
}

#[test]
fn both_protocols_carry_a_large_file_through_a_throttle() {
    let (desk, options) = game();
    let bytes: Vec<u8> = (0..300_000_u32).map(|at| (at % 251) as u8).collect();
    desk.write("game/large.png", &bytes);
    #[allow(deprecated, reason = "as in the crate")]
    let _ = tokio_rustls::rustls::crypto::ring::default_provider().install_default();
    for protocol in [Protocol::Http2, Protocol::Http1Tls, Protocol::Http1] {
        let throttle = Some("50Mbit/s,5ms".parse().unwrap());
        let server = Server::start(Options { protocol, throttle, ..options.clone() }).unwrap();
        let got = tokio::runtime::Runtime::new().unwrap().block_on(async {
            let client = reqwest::Client::builder().no_proxy().danger_accept_invalid_certs(true);
            client.build()?.get(format!("{}large.png", server.url())).send().await?.bytes().await
        });
        assert!(got.unwrap() == bytes);
        assert_eq!(server.requests()[0].is_http2, protocol == Protocol::Http2);
    }
}

#[test]
fn a_throttle_is_read_in_bits_or_bytes_and_never_guessed() {
    let link = Throttle { bits_per_second: 10e6, round_trip: Duration::from_millis(150) };
    for text in ["4G", "10Mbit/s,150ms", "150 ms, 10 Mbps", "1.25MB/s,150ms", "10000kbit,150ms"] {
        assert_eq!(text.parse::<Throttle>().unwrap(), link, "{text}");
    }
    for text in ["", "10", "1,5Mbit", "0Mbit", "-5ms", "60001ms", "0.9kbit", "fast", "1é"] {
        assert!(text.parse::<Throttle>().is_err(), "{text}");
    }
}
