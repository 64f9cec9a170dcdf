//! Opens a build from a cold cache, and watches it until it has settled.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::{Duration, Instant};

use data_encoding::BASE64;
use lissom_net::serve::{self, Server};
use serde_json::{Value, json};

use crate::chromium::Chromium;
use crate::film::{Film, Frame, is_cut};
use crate::picture::{Picture, SHRINK};
use crate::{Error, Options, Result, folder};

/// A page that has drawn fewer frames than this since it last loaded anything is busy, not settled.
const QUIET_FRAMES: usize = 12;
/// How many more quiet spells a game gets while its screen is still changing, or is not the original's.
const EXTRA_SPELLS: u32 = 3;

/// Starts the processes for graphics, sound and fonts, which a player's browser has running.
const WARM_UP: &str = "for (const kind of ['webgl2', '2d']) document.createElement('canvas').getContext(kind)?.measureText?.('a'); new AudioContext().close()";

/// What one build did as it started.
pub struct Boot {
    pub(crate) film: Film,
    /// The settled screen, as a PNG file.
    pub screenshot: Vec<u8>,
    pub(crate) errors: BTreeSet<String>,
    pub(crate) failed_requests: BTreeSet<String>,
    /// For each settled frame that drew anything, in rising order.
    pub(crate) draw_calls: Vec<u32>,
    pub(crate) requests: usize,
    pub(crate) bytes: u64,
    pub(crate) timed_out: bool,
}

struct Watch<'a> {
    server: &'a Server,
    browser: Chromium,
    started: Instant,
    last_load: Duration,
    /// The time, the bytes sent and the PNG of each. They are decoded later, to spare the game's time.
    frames: Vec<(Duration, u64, Vec<u8>)>,
    draw_calls: Vec<(Duration, u32)>,
    urls: HashMap<String, String>,
    errors: BTreeSet<String>,
    failed_requests: BTreeSet<String>,
}

impl Boot {
    /// Boots the build in `folder`. Given the `original`, it waits longer for that one's picture.
    pub fn run(folder: &Path, options: &Options, original: Option<&Self>) -> Result<Self> {
        let is_minigame = folder::is_minigame(folder);
        let page_file =
            folder::find(folder, options.page.split(['?', '#']).next().unwrap_or_default());
        if page_file.is_none() && !is_minigame {
            return Err(Error::NoPage { folder: folder.to_owned(), page: options.page.clone() });
        }
        let prefix = options.prefix.clone().or(page_file.map(|page| folder::prefix(folder, &page)));
        let server = Server::start(serve::Options {
            prefix: prefix.unwrap_or_default(),
            protocol: options.protocol,
            throttle: options.throttle,
            record: options.record.clone(),
            headers: options.headers.clone(),
            ..serve::Options::new(folder)
        })?;
        server.warm();
        let mut watch = Watch::open(&server, options, is_minigame)?;

        let (mut spells, mut wait_until) = (0, Duration::ZERO);
        let timed_out = loop {
            if let Some((at, event)) = watch.browser.event()? {
                watch.note(at.saturating_duration_since(watch.started), &event)?;
            }
            let now = watch.started.elapsed();
            if now >= wait_until && watch.is_quiet(options.quiet) {
                if spells == EXTRA_SPELLS || watch.has_settled(now - options.quiet / 2, original) {
                    break false;
                }
                (spells, wait_until) = (spells + 1, now + options.quiet / 2);
            }
            if now > options.timeout {
                break true;
            }
        };
        watch.finish(options.quiet / 2, timed_out)
    }
}

impl<'a> Watch<'a> {
    fn open(server: &'a Server, options: &Options, is_minigame: bool) -> Result<Self> {
        let mut browser = Chromium::launch(server.url().split('/').nth(2).unwrap_or_default())?;
        let ([width, height], url) = (options.size, format!("{}{}", server.url(), options.page));
        let settings = json!({ "astc": options.astc, "maxFps": options.max_fps });
        let probe = format!("(()=>{{{}\nprobe({settings})}})()", include_str!("page/probe.js"));
        for (method, params) in [
            ("Page.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Log.enable", json!({})),
            ("Network.enable", json!({ "maxTotalBufferSize": 0 })),
            ("Runtime.addBinding", json!({ "name": "lissomCounted" })),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": probe })),
            (
                "Emulation.setDeviceMetricsOverride",
                json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
            ),
            (
                "Page.startScreencast",
                json!({ "format": "png", "maxWidth": width / SHRINK, "maxHeight": height / SHRINK }),
            ),
        ] {
            browser.call(method, params)?;
        }
        if is_minigame {
            browser.call("Fetch.enable", json!({ "patterns": [{ "urlPattern": url }] }))?;
        }
        // A browser's own start would otherwise count as the game's.
        browser.call("Runtime.evaluate", json!({ "expression": WARM_UP }))?;
        browser.call("Page.captureScreenshot", json!({}))?;
        let started = Instant::now();
        browser.send("Page.navigate", json!({ "url": url }))?;
        Ok(Self {
            server,
            browser,
            started,
            last_load: Duration::ZERO,
            frames: Vec::new(),
            draw_calls: Vec::new(),
            urls: HashMap::new(),
            errors: BTreeSet::new(),
            failed_requests: BTreeSet::new(),
        })
    }

    fn note(&mut self, at: Duration, event: &Value) -> Result<()> {
        let params = &event["params"];
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        // An object's description starts with its message, and goes on to its stack.
        let describe = |object: &Value| {
            let whole = text(object.get("description").unwrap_or(&object["value"]));
            whole.lines().next().unwrap_or_default().to_owned()
        };
        match event["method"].as_str().unwrap_or_default() {
            "Page.screencastFrame" => {
                self.browser
                    .send("Page.screencastFrameAck", json!({ "sessionId": params["sessionId"] }))?;
                let png = from_base64(&params["data"]);
                if self.frames.last().is_none_or(|(.., last)| *last != png) {
                    self.frames.push((at, self.server.bytes_sent(), png));
                }
            }
            "Runtime.bindingCalled" => {
                self.draw_calls.push((at, text(&params["payload"]).parse().unwrap_or(0)))
            }
            "Network.requestWillBeSent" => {
                let url = text(&params["request"]["url"]);
                // A game that polls a server which is blocked has settled all the same.
                if url.starts_with(self.origin()) || url.starts_with("blob:") {
                    self.last_load = at;
                }
                self.urls.insert(text(&params["requestId"]), url);
            }
            "Network.dataReceived" | "Network.loadingFinished" => self.last_load = at,
            "Network.loadingFailed" if params["canceled"] != true => {
                self.failed_requests.extend(self.urls.get(&text(&params["requestId"])).cloned());
            }
            "Runtime.exceptionThrown" => {
                let details = &params["exceptionDetails"];
                self.errors.insert(
                    details.get("exception").map_or_else(|| text(&details["text"]), describe),
                );
            }
            "Runtime.consoleAPICalled"
                if params["type"] == "error" || params["type"] == "assert" =>
            {
                let parts: Vec<_> =
                    params["args"].as_array().into_iter().flatten().map(describe).collect();
                self.errors.insert(parts.join(" "));
            }
            "Log.entryAdded" => {
                let (entry, message) = (&params["entry"], text(&params["entry"]["text"]));
                // WebGL's errors are only warnings to the browser.
                if entry["level"] == "error" && entry["source"] != "network"
                    || message.contains("INVALID_")
                {
                    self.errors.insert(message);
                }
            }
            "Fetch.requestPaused" => {
                let page = concat!(
                    "<!doctype html><meta charset=utf-8><body style=margin:0><script>",
                    include_str!("page/minigame-host.js"),
                    "</script>"
                );
                let headers = json!([{ "name": "Content-Type", "value": "text/html" }]);
                let answer = json!({ "requestId": params["requestId"], "responseCode": 200, "responseHeaders": headers, "body": BASE64.encode(page.as_bytes()) });
                self.browser.send("Fetch.fulfillRequest", answer)?;
            }
            "Page.javascriptDialogOpening" => {
                self.browser.send("Page.handleJavaScriptDialog", json!({ "accept": true }))?;
            }
            "Inspector.targetCrashed" => return Err(Error::Browser("the page crashed".into())),
            _ => {}
        }
        Ok(())
    }

    fn origin(&self) -> &str {
        let url = self.server.url();
        &url[..url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at + 1)]
    }

    fn is_quiet(&self, spell: Duration) -> bool {
        let frames =
            self.draw_calls.iter().rev().take(QUIET_FRAMES).filter(|(at, _)| *at > self.last_load);
        self.started.elapsed() >= self.last_load + spell && frames.count() == QUIET_FRAMES
    }

    fn has_settled(&self, since: Duration, original: Option<&Boot>) -> bool {
        let shown_at = |time| Picture::decode(&self.frames.iter().rfind(|(at, ..)| *at <= time)?.2);
        let (Some(earlier), Some(last)) = (shown_at(since), shown_at(Duration::MAX)) else {
            return false;
        };
        let is_up = original
            .map_or_else(|| last != last.backdrop(), |original| original.film.is_shown_by(&last));
        is_up && !is_cut(&earlier, &last)
    }

    fn finish(mut self, ending: Duration, timed_out: bool) -> Result<Boot> {
        let settled = self.started.elapsed().saturating_sub(ending);
        let screenshot =
            from_base64(&self.browser.call("Page.captureScreenshot", json!({}))?["data"]);
        let (served, origin) = (self.server.requests(), self.origin().to_owned());
        let refused =
            served.iter().filter(|served| served.status >= 400 && served.path != "/favicon.ico");
        self.failed_requests.extend(refused.map(|served| served.path.clone()));
        drop(self.browser);

        let frame = |(at, bytes, png): (_, _, Vec<u8>)| {
            Some(Frame { at, bytes, picture: Picture::decode(&png)? })
        };
        let film = Film::new(self.frames.into_iter().filter_map(frame).collect(), settled);
        let draws = self.draw_calls.iter().filter(|(at, calls)| *at >= settled && *calls > 0);
        let mut draw_calls: Vec<_> = draws.map(|(_, calls)| *calls).collect();
        if draw_calls.is_empty() {
            // A game that draws only on a change goes by its last frame.
            draw_calls
                .extend(self.draw_calls.iter().map(|(_, calls)| *calls).rfind(|calls| *calls > 0));
        }
        draw_calls.sort_unstable();
        let without_origin =
            |texts: BTreeSet<String>| texts.iter().map(|text| text.replace(&origin, "/")).collect();
        Ok(Boot {
            film: film.ok_or_else(|| Error::Browser("it showed no frame".into()))?,
            screenshot,
            errors: without_origin(self.errors),
            failed_requests: without_origin(self.failed_requests),
            draw_calls,
            requests: served.len(),
            bytes: self.server.bytes_sent(),
            timed_out,
        })
    }
}

fn from_base64(text: &Value) -> Vec<u8> {
    BASE64.decode(text.as_str().unwrap_or_default().as_bytes()).unwrap_or_default()
}
