//! The client behind a TLS proxy whose certificates `openssl` makes on the spot.

use std::io::{BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use jump_client::Client;
use jump_global::Options;
use jump_runs::api::Servers;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::fixture::serve;
use crate::mock::Request;

/// Writes `<name>.pem` and `<name>.key`.
fn certify(folder: &Path, name: &str, more: &str) {
    let line = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
         -keyout {name}.key -out {name}.pem {more}"
    );
    let run = Command::new("openssl").args(line.split_whitespace()).current_dir(folder).output().unwrap();
    assert!(run.status.success(), "{run:?}");
}

/// Passes one request on for each connection, and returns its own URL.
fn proxy(folder: &Path, name: &str, service: SocketAddr) -> String {
    let certificate = CertificateDer::from_pem_file(folder.join(format!("{name}.pem"))).unwrap();
    let key = PrivateKeyDer::from_pem_file(folder.join(format!("{name}.key"))).unwrap();
    let config =
        ServerConfig::builder_with_provider(jump_client::cryptography()).with_safe_default_protocol_versions().unwrap();
    let config = Arc::new(config.with_no_client_auth().with_single_cert(vec![certificate], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            if let Some(request) = Request::read(BufReader::new(&mut stream)) {
                _ = stream.write_all(&request.pass_to(service));
            }
        }
    });
    url
}

#[test]
fn https_works_only_with_a_certificate_that_is_trusted_and_for_that_host() {
    if !jump_skip::has_program("openssl") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    certify(folder, "ca", "");
    let signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=";
    certify(folder, "right", &format!("{signed}IP:127.0.0.1"));
    certify(folder, "wrong", &format!("{signed}DNS:jump.example.org"));
    let service = serve(folder.join("db").to_str().unwrap(), Options::default());
    let [right, wrong] = ["right", "wrong"].map(|name| proxy(folder, name, service.address()));
    let ask =
        |url: &str, authority: Option<&[u8]>| Client::new(url, None, authority).unwrap().get::<Servers>("/servers");

    let authority = std::fs::read_to_string(folder.join("ca.pem")).unwrap();
    for saved in [authority.clone(), format!("\u{feff}{}", authority.replace('\n', "\r\n"))] {
        assert_eq!(ask(&right, Some(saved.as_bytes())).unwrap().servers, []);
    }
    assert!(ask(&right, None).unwrap_err().to_string().contains("UnknownIssuer"));
    assert!(ask(&wrong, Some(authority.as_bytes())).unwrap_err().to_string().contains("not valid for name"));
}
