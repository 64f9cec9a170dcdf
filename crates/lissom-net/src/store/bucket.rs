//! A store in any S3-compatible service. It needs no more of one than to list, get, put, copy and
//! delete.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::TryStreamExt;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path;
use object_store::{
    Attribute, Attributes, ClientOptions, ObjectStore, ObjectStoreExt, RetryConfig,
};
use tokio::runtime::Runtime;

use super::address::Address;
use super::lease::Lease;
use super::{Headers, Listed, Lock, Store};
use crate::error::{Error, Result};
use crate::{Environment, media};

const LEASE: Duration = Duration::from_secs(60);
/// The time that any request may take, beyond what its bytes need.
const PATIENCE: Duration = Duration::from_secs(120);
/// The slowest that one of many uploads may go before it counts as hung.
const MIN_BYTES_PER_SECOND: u64 = 4000;

/// A prefix of a bucket.
#[derive(Clone)]
pub struct Bucket {
    client: AmazonS3,
    runtime: Arc<Runtime>,
    name: String,
    prefix: String,
    environment: Environment,
    /// How long the lock of a writer that has died keeps others out. All writers must agree on it.
    pub lease: Duration,
}

impl Bucket {
    /// Takes `s3://bucket/prefix`, with its keys from `environment` and from nowhere else.
    pub fn open(url: &str, environment: &Environment) -> Result<Self> {
        let address = Address::parse(url, environment)?;
        let mut name = format!("s3://{}/{}", address.bucket, address.prefix.trim_end_matches('/'));
        let _ = crate::tls::provider().install_default();
        // `Address` has decided on plain HTTP, and `run` on time.
        let options = ClientOptions::new().with_allow_http(true).with_timeout_disabled();
        // Retries end well within a lease, so none lands after another writer has taken over.
        let retry = RetryConfig { max_retries: 5, retry_timeout: LEASE / 4, ..Default::default() };
        let mut builder = AmazonS3Builder::new()
            .with_bucket_name(address.bucket)
            .with_region(address.region)
            .with_access_key_id(address.key_id)
            .with_secret_access_key(address.secret)
            .with_virtual_hosted_style_request(address.is_virtual)
            .with_disable_bulk_delete(true)
            .with_client_options(options.with_connect_timeout(Duration::from_secs(10)))
            .with_retry(retry);
        if let Some(token) = address.token {
            builder = builder.with_token(token);
        }
        if let Some(endpoint) = address.endpoint {
            name += &format!(" at {}", endpoint.rsplit("://").next().unwrap_or_default());
            builder = builder.with_endpoint(endpoint);
        }
        let failed = |cause: &dyn fmt::Display| {
            Error::Bucket(environment.redact(&format!("cannot open {name}: {cause}")))
        };
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        Ok(Self {
            client: builder.build().map_err(|cause| failed(&cause))?,
            runtime: runtime.map_err(|cause| failed(&cause))?.into(),
            name,
            prefix: address.prefix,
            environment: environment.clone(),
            lease: LEASE,
        })
    }

    /// Whether there is such a file.
    pub fn has(&self, path: &str) -> Result<bool> {
        let head = async { if_there(self.client.head(&self.key(path)?).await) };
        Ok(self.run("look for", path, 0, head)?.is_some())
    }

    fn key(&self, path: &str) -> object_store::Result<Path> {
        Ok(Path::parse(format!("{}{path}", self.prefix))?)
    }

    fn run<T>(
        &self,
        action: &str,
        path: &str,
        bytes: u64,
        request: impl Future<Output = object_store::Result<T>>,
    ) -> Result<T> {
        let patience = PATIENCE + Duration::from_secs(bytes / MIN_BYTES_PER_SECOND);
        let cause =
            match self.runtime.block_on(async { tokio::time::timeout(patience, request).await }) {
                Ok(Ok(value)) => return Ok(value),
                Ok(Err(error)) => explain(&error),
                Err(_) => "it took too long. Check the network, and try again.".into(),
            };
        let what = if path.is_empty() { "the files" } else { path };
        let message = format!("cannot {action} {what} in {self}: {cause}");
        Err(Error::Bucket(self.environment.redact(&message)))
    }
}

fn if_there<T>(result: object_store::Result<T>) -> object_store::Result<Option<T>> {
    match result {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// The service's own words, without the rest of its answer, which may echo the request.
fn explain(error: &object_store::Error) -> String {
    let text = error.to_string();
    let field = |name: &str| text.split_once(&format!("<{name}>"))?.1.split('<').next();
    let deepest = std::iter::successors(Some(error as &dyn std::error::Error), |it| it.source());
    let cause = match (field("Code"), field("Message")) {
        (Some(code), message) => format!("{code}: {}", message.unwrap_or_default()),
        _ => deepest.last().map_or(text.clone(), ToString::to_string),
    };
    let advice = match field("Code") {
        Some("NoSuchBucket") => "Check its name, or create it.",
        Some("AccessDenied" | "InvalidAccessKeyId" | "SignatureDoesNotMatch" | "ExpiredToken") => {
            "Check the keys, and that they may list, read, write and delete there."
        }
        _ => "Check the endpoint, the region and the network.",
    };
    format!("{}. {advice}", cause.trim().trim_end_matches('.'))
}

impl Store for Bucket {
    fn list(&self, folder: &str) -> Result<Vec<Listed>> {
        let mut files =
            self.run("list", folder, 0, async { Ok(self.client.list(Some(&self.key(folder)?))) })?;
        let mut listed = Vec::new();
        while let Some(file) = self.run("list", folder, 0, files.try_next())? {
            listed.extend(file.location.as_ref().strip_prefix(&self.prefix).map(|path| Listed {
                path: path.to_owned(),
                bytes: file.size,
                modified: file.last_modified.into(),
                tag: file.e_tag.clone(),
            }));
        }
        Ok(listed)
    }

    fn get(&self, path: &str) -> Result<Option<Bytes>> {
        let ask = async { if_there(self.client.get(&self.key(path)?).await) };
        let answer = self.run("read", path, 0, ask)?;
        answer.map(|answer| self.run("read", path, answer.meta.size, answer.bytes())).transpose()
    }

    fn put(&self, path: &str, bytes: Bytes, headers: &Headers) -> Result<()> {
        let caching = if headers.immutable { media::IMMUTABLE } else { media::REVALIDATE };
        let attributes = [
            (Attribute::ContentType, Some(headers.content_type.clone())),
            (Attribute::ContentEncoding, headers.encoding.clone()),
            (Attribute::CacheControl, Some(caching.to_owned())),
        ];
        let attributes: Attributes =
            attributes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        self.run("write", path, bytes.len() as u64, async {
            self.client.put_opts(&self.key(path)?, bytes.into(), attributes.into()).await.map(drop)
        })
    }

    fn copy(&self, from: &str, to: &str) -> Result<()> {
        self.run("write", to, 0, async { self.client.copy(&self.key(from)?, &self.key(to)?).await })
    }

    fn delete(&self, path: &str) -> Result<()> {
        let delete = async { if_there(self.client.delete(&self.key(path)?).await).map(drop) };
        self.run("remove", path, 0, delete)
    }

    fn lock(&self, waiting: &dyn Fn()) -> Result<Box<dyn Lock>> {
        Ok(Box::new(Lease::take(self, waiting)?))
    }
}

impl fmt::Display for Bucket {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}
