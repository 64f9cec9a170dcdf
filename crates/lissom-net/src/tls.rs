//! The cryptography behind TLS, for the server and the S3 client.

use tokio_rustls::rustls::crypto::{self, CryptoProvider};

#[allow(deprecated, reason = "the alternative, aws-lc, adds minutes of C to every build")]
pub(crate) fn provider() -> CryptoProvider {
    crypto::ring::default_provider()
}
