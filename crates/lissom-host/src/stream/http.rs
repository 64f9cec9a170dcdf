//! The loader's requests.

use std::ops::Range;
use std::sync::Arc;

use lissom::stream::{TransferId, range_header};
use reqwest::Client;
use tokio::sync::OnceCell;
use tokio::task::{JoinHandle, spawn_blocking};

use super::driver::Shared;

pub(super) struct Requests {
    shared: Arc<Shared>,
    /// Reading the system's certificates takes longer than the rest of a launch, so it is done aside.
    client: Arc<OnceCell<Client>>,
    tasks: Vec<(TransferId, JoinHandle<()>)>,
}

impl Requests {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self { shared, client: Arc::default(), tasks: Vec::new() }
    }

    pub fn start(&mut self, id: TransferId, url: String, range: Option<Range<u64>>) {
        let (shared, client) = (self.shared.clone(), self.client.clone());
        let task = tokio::spawn(async move {
            let fetched = fetch(&shared, &client, id, url, range).await;
            shared.change(|state| state.loader.ended(id, fetched.is_some()));
        });
        self.tasks.retain(|(_, task)| !task.is_finished());
        self.tasks.push((id, task));
    }

    pub fn cancel(&mut self, id: TransferId) {
        self.tasks.iter().filter(|(other, _)| *other == id).for_each(|(_, task)| task.abort());
    }
}

async fn fetch(
    shared: &Shared,
    client: &OnceCell<Client>,
    id: TransferId,
    url: String,
    range: Option<Range<u64>>,
) -> Option<()> {
    let connect = || async { spawn_blocking(new_client).await.ok().flatten().ok_or(()) };
    let mut request = client.get_or_try_init(connect).await.ok()?.get(url);
    if let Some(range) = range {
        request = request.header(reqwest::header::RANGE, range_header(&range));
    }
    let mut response = request.send().await.ok()?;
    shared.change(|state| state.loader.status(id, response.status().as_u16()));
    while let Some(bytes) = response.chunk().await.ok()? {
        shared.change(|state| state.loader.body(id, &bytes));
    }
    Some(())
}

fn new_client() -> Option<Client> {
    #[allow(deprecated, reason = "the alternative, aws-lc, adds minutes of C to every build")]
    let provider = rustls::crypto::ring::default_provider();
    // A game that has chosen its own cryptography keeps it.
    let _ = provider.install_default();
    Client::builder().build().ok()
}
