//! A blocking client of the global service's API, over HTTP or HTTPS. It starts no thread.

mod failure;
mod files;
mod proxy;

use std::sync::Arc;
use std::time::Duration;

use jump_runs::api::{PREFIX, Secret};
use serde::{Serialize, de::DeserializeOwned};
use ureq::Agent;
use ureq::config::ConfigBuilder;
use ureq::http::{Method, Request, Uri, header};
use ureq::tls::{Certificate, PemItem, RootCerts, TlsConfig, TlsProvider};
use ureq::typestate::AgentScope;

pub use failure::{Failure, SetupError};
pub use files::FetchError;

/// The largest JSON answer, or file, that is read.
const MAX_ANSWER_BYTES: u64 = 32 << 20;
/// [`Client::abort`] cannot interrupt a connection attempt, so this bounds how long it may take to have effect.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(300);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(60);

/// The service at one URL. Clones share their connections. Paths are given without `/api/v1`.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    url: String,
    token: Option<Secret>,
}

impl Client {
    /// Certificates are checked against Mozilla's roots, or against those in `authority_pem` if it is given.
    pub fn new(url: &str, token: Option<Secret>, authority_pem: Option<&[u8]>) -> Result<Self, SetupError> {
        let url = url.trim().trim_end_matches('/');
        let is_plain =
            |uri: &Uri| uri.query().is_none() && uri.authority().is_some_and(|at| !at.as_str().contains('@'));
        if !url.parse().is_ok_and(|uri: Uri| matches!(uri.scheme_str(), Some("http" | "https")) && is_plain(&uri)) {
            return Err(SetupError::Url);
        }
        if token.as_ref().is_some_and(|token| !token.0.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(SetupError::Token);
        }
        let roots = authority_pem.map_or(Ok(RootCerts::WebPki), roots)?;
        Ok(Self { agent: agent_trusting(roots), url: url.to_owned(), token })
    }

    /// The service's URL, without a final slash.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Reads JSON.
    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        parse(&self.download(path)?)
    }

    /// Reads a file.
    pub fn download(&self, path: &str) -> Result<Vec<u8>, Failure> {
        self.exchange(Method::GET, path, None)
    }

    /// Posts JSON, and reads the JSON answer.
    pub fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T, Failure> {
        let body = serde_json::to_vec(body).map_err(|error| Failure::Unreachable(error.to_string()))?;
        parse(&self.exchange(Method::POST, path, Some(body))?)
    }

    /// Makes the requests in progress on all clones fail now, and every later one.
    pub fn abort(&self) {
        self.agent.clone().shutdown();
    }

    fn exchange(&self, method: Method, path: &str, body: Option<Vec<u8>>) -> Result<Vec<u8>, Failure> {
        let mut request = Request::builder().method(method).uri(format!("{}{PREFIX}{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header(header::AUTHORIZATION, format!("Bearer {}", token.0));
        }
        let mut answer = match body {
            Some(body) => self.agent.run(request.header(header::CONTENT_TYPE, "application/json").body(body)?)?,
            None => self.agent.run(request.body(())?)?,
        };
        let bytes = answer.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
        if answer.status() == 200 {
            return Ok(bytes);
        }
        Err(Failure::Refused {
            status: answer.status().as_u16(),
            problem: serde_json::from_slice(&bytes).ok(),
            retry_after: retry_after(answer.headers()),
        })
    }
}

/// An agent for any other site, which checks certificates, follows no redirect and takes no status for an error.
pub fn agent() -> Agent {
    agent_trusting(RootCerts::WebPki)
}

/// How long an answer asks its caller to wait.
pub fn retry_after(headers: &header::HeaderMap) -> Option<Duration> {
    headers.get(header::RETRY_AFTER)?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}

/// The ciphers that TLS uses.
#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds for every target without CMake")]
pub fn cryptography() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn agent_trusting(roots: RootCerts) -> Agent {
    let tls = TlsConfig::builder().provider(TlsProvider::Rustls).unversioned_rustls_crypto_provider(cryptography());
    let tls = tls.root_certs(roots).build();
    let direct = direct_settings(tls.clone()).build().into();
    direct_settings(tls).middleware(proxy::ByEnvironment { direct }).build().into()
}

fn direct_settings(tls: TlsConfig) -> ConfigBuilder<AgentScope> {
    // With an overall timeout, ureq would resolve names on a thread that nothing can join.
    Agent::config_builder()
        .tls_config(tls)
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(concat!("q2jump/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_send_request(Some(ANSWER_TIMEOUT))
        .timeout_send_body(Some(UPLOAD_TIMEOUT))
        .timeout_recv_response(Some(ANSWER_TIMEOUT))
        .timeout_recv_body(Some(DOWNLOAD_TIMEOUT))
}

fn roots(pem: &[u8]) -> Result<RootCerts, SetupError> {
    let pem = jump_runs::text::decode_file(pem);
    let certificates: Vec<Certificate> = ureq::tls::parse_pem(&pem)
        .map_while(Result::ok)
        .filter_map(|item| if let PemItem::Certificate(certificate) = item { Some(certificate) } else { None })
        .collect();
    if certificates.is_empty() { Err(SetupError::Authority) } else { Ok(certificates.into()) }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(bytes).or(Err(Failure::Garbled))
}
