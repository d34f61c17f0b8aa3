//! The `sslmode` and `sslrootcert` of a PostgreSQL URL, with the meanings that `psql` gives them.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme, client};
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::error::{Error, Result};

pub fn settings(url: &str) -> Result<(Config, MakeRustlsConnect)> {
    // A password may hold a question mark, and the driver knows neither setting in full.
    let host_at = url.find('@').unwrap_or(0);
    let (place, query) =
        url[host_at..].find('?').map_or((url, ""), |at| (&url[..host_at + at], &url[host_at + at + 1..]));
    let setting = |name: &str| query.split('&').filter_map(|pair| pair.strip_prefix(name)).next_back();
    let others = query.split('&').filter(|pair| !pair.starts_with("sslmode=") && !pair.starts_with("sslrootcert="));
    let mut config: Config = format!("{place}?{}", others.collect::<Vec<_>>().join("&")).parse()?;

    let authority = setting("sslrootcert=").map(|path| percent_decode_str(path).decode_utf8_lossy());
    let default = if authority.as_deref() == Some("system") { "verify-full" } else { "prefer" };
    let mode = setting("sslmode=").unwrap_or(default);
    config.ssl_mode(match mode {
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        "require" | "verify-ca" | "verify-full" => SslMode::Require,
        _ => {
            return Err(Error::Invalid(format!(
                "sslmode={mode} is unknown: use disable, prefer, require or verify-full"
            )));
        }
    });
    let checks_issuer = mode.starts_with("verify") || mode == "require" && authority.is_some();
    let cryptography = jump_client::cryptography();
    let check = Check {
        roots: checks_issuer.then(|| roots(authority.as_deref())).transpose()?,
        checks_name: mode == "verify-full",
        algorithms: cryptography.signature_verification_algorithms,
    };
    let tls = ClientConfig::builder_with_provider(cryptography).with_safe_default_protocol_versions();
    let tls = tls.map_err(|error| Error::Storage(error.to_string()))?.dangerous();
    Ok((config, MakeRustlsConnect::new(tls.with_custom_certificate_verifier(Arc::new(check)).with_no_client_auth())))
}

fn roots(file: Option<&str>) -> Result<RootCertStore> {
    let Some(file) = file.filter(|file| *file != "system") else {
        return Ok(webpki_roots::TLS_SERVER_ROOTS.iter().cloned().collect());
    };
    let pem =
        std::fs::read(file).map_err(|error| Error::Invalid(format!("cannot read sslrootcert {file}: {error}")))?;
    let mut roots = RootCertStore::empty();
    let pem = jump_runs::text::decode_file(&pem);
    match roots.add_parsable_certificates(CertificateDer::pem_slice_iter(&pem).map_while(std::result::Result::ok)) {
        (0, _) => Err(Error::Invalid(format!("sslrootcert {file} holds no PEM certificate"))),
        _ => Ok(roots),
    }
}

/// As much of a certificate's check as the mode asks for. Debian's PostgreSQL comes with one that nobody has signed.
#[derive(Debug)]
struct Check {
    roots: Option<RootCertStore>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

type Checked<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for Check {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Checked<ServerCertVerified> {
        if let Some(roots) = &self.roots {
            let parsed = ParsedCertificate::try_from(certificate)?;
            client::verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, self.algorithms.all)?;
            if self.checks_name {
                client::verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
