//! The progress bar, or plain lines where standard error is a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use lissom_build::Progress;

use crate::terminal::mention;

const LOG_INTERVAL: Duration = Duration::from_secs(15);

pub struct Bar {
    bar: ProgressBar,
    logged: Mutex<Instant>,
}

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(
            "{msg:14} {wide_bar:.cyan/dim} {percent:>3}%  {eta:>3} left",
        )
        .expect("a valid template");
        let bar = ProgressBar::new(0)
            .with_style(style.progress_chars("━╸─"))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, logged: Mutex::new(Instant::now()) }
    }
}

impl Progress for Bar {
    fn start(&self, stage: &str, work: u64) {
        self.bar.reset();
        self.bar.set_length(work);
        self.bar.set_message(stage.to_owned());
    }

    fn advance(&self, work: u64) {
        let bar = &self.bar;
        bar.inc(work);
        if bar.is_hidden()
            && let Ok(mut logged) = self.logged.try_lock()
            && logged.elapsed() > LOG_INTERVAL
        {
            *logged = Instant::now();
            let percent = bar.position() * 100 / bar.length().unwrap_or(0).max(1);
            mention(&format!("{}: {percent}%, {} left", bar.message(), HumanDuration(bar.eta())));
        }
    }
}
