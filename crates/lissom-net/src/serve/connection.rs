//! From a socket to requests, through the link and TLS.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use http_body_util::StreamBody;
use hyper::body::{Frame, Incoming};
use hyper::service::service_fn;
use hyper::{Method, Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_util::io::ReaderStream;

use super::link::BUFFER_BYTES;
use super::reply::{Content, reply};
use super::{Protocol, Shared};

type Body = StreamBody<BoxStream<'static, io::Result<Frame<Bytes>>>>;

pub(super) fn tls(protocol: Protocol) -> Option<TlsAcceptor> {
    let spoken: &[&[u8]] = match protocol {
        Protocol::Http1 => return None,
        Protocol::Http1Tls => &[b"http/1.1"],
        Protocol::Http2 => &[b"h2", b"http/1.1"],
    };
    let made = rcgen::generate_simple_self_signed(["localhost".into(), "127.0.0.1".into()])
        .expect("valid names");
    let mut config = ServerConfig::builder_with_provider(crate::tls::provider().into())
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions")
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.into()], made.signing_key.into())
        .expect("a key of the certificate's own");
    config.alpn_protocols = spoken.iter().map(|name| name.to_vec()).collect();
    Some(Arc::new(config).into())
}

pub(super) async fn accept(listener: TcpListener, tls: Option<TlsAcceptor>, shared: Arc<Shared>) {
    loop {
        let Ok((client, _)) = listener.accept().await else {
            // Most likely out of descriptors, until some connection ends.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let (tls, shared) = (tls.clone(), shared.clone());
        tokio::spawn(async move {
            let (near, far) = tokio::io::duplex(BUFFER_BYTES);
            let converse = async {
                match tls {
                    None => converse(near, &shared).await,
                    Some(tls) => {
                        if let Ok(secured) = tls.accept(near).await {
                            converse(secured, &shared).await;
                        }
                    }
                }
            };
            tokio::join!(shared.link.carry(client, far), converse);
        });
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    shared: &Arc<Shared>,
) {
    let service = service_fn(|request| answer(request, shared.clone()));
    let mut builder = auto::Builder::new(TokioExecutor::new());
    builder.http1().max_buf_size(BUFFER_BYTES);
    builder.http2().max_send_buf_size(BUFFER_BYTES);
    // A client that hangs up or talks nonsense harms only itself.
    let _ = builder.serve_connection(TokioIo::new(stream), service).await;
}

async fn answer(
    request: Request<Incoming>,
    shared: Arc<Shared>,
) -> Result<Response<Body>, Infallible> {
    let request = request.into_parts().0;
    let is_head = request.method == Method::HEAD;
    let arrived = std::time::Instant::now();
    let work = move || {
        let response = reply(&shared, &request, arrived);
        let entry = shared.log.add(&request, response.status(), arrived);
        (response, entry)
    };
    let (response, entry) = tokio::task::spawn_blocking(work).await.expect("replies do not panic");
    Ok(response.map(|content| {
        let chunks = match content {
            Content::Bytes(bytes) if !is_head => stream::iter([Ok(bytes)]).boxed(),
            Content::File(file, len) if !is_head => {
                let rest = tokio::fs::File::from_std(file).take(len);
                ReaderStream::with_capacity(rest, BUFFER_BYTES).boxed()
            }
            _ => stream::empty().boxed(),
        };
        let counted = chunks.inspect_ok(move |chunk| entry.count(chunk.len()));
        StreamBody::new(counted.map_ok(Frame::data).boxed())
    }))
}
