//! Which proxy a request goes through, by the variables that curl and Go follow.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::http::{Request, Response, Uri};
use ureq::middleware::{Middleware, MiddlewareNext};
use ureq::{Agent, Body, Error, Proxy, SendBody};

/// Chooses for each request. ureq by itself sends everything through the first proxy that any variable names.
pub(crate) struct ByEnvironment {
    /// Has the settings that a request keeps when it is given a proxy.
    pub direct: Agent,
}

impl Middleware for ByEnvironment {
    fn handle(&self, request: Request<SendBody>, next: MiddlewareNext) -> Result<Response<Body>, Error> {
        match choose(request.uri(), |name| std::env::var(name).ok()) {
            Some(proxy) => next.handle(self.direct.configure_request(request).proxy(Some(Proxy::new(&proxy)?)).build()),
            None => next.handle(request),
        }
    }
}

fn choose(uri: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let in_either_case = |name: &str| {
        [name.to_owned(), name.to_uppercase()].iter().filter_map(|name| variable(name)).find(|value| !value.is_empty())
    };
    let host = uri.host()?.trim_matches(['[', ']']).trim_end_matches('.').to_lowercase();
    let port = uri.port_u16().unwrap_or(if uri.scheme_str()? == "https" { 443 } else { 80 });
    let exceptions = format!("localhost,127.0.0.0/8,::1,{}", in_either_case("no_proxy").unwrap_or_default());
    if exceptions.to_lowercase().split([',', ' ']).any(|exception| covers(exception, &host, port)) {
        return None;
    }
    in_either_case(&format!("{}_proxy", uri.scheme_str()?)).or_else(|| in_either_case("all_proxy"))
}

fn covers(exception: &str, host: &str, port: u16) -> bool {
    if let (Ok(network), Ok(address)) = (exception.parse::<IpNet>(), host.parse::<IpAddr>()) {
        return network.contains(&address);
    }
    let name = exception.strip_suffix(&format!(":{port}")).unwrap_or(exception);
    let name = name.trim_start_matches(['*', '.']).trim_matches(['[', ']']);
    exception == "*" || host == name || host.strip_suffix(name).is_some_and(|start| start.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_takes_the_proxy_of_its_scheme_unless_its_host_is_excepted() {
        let all = "http_proxy=a HTTPS_PROXY=b all_proxy=c";
        let excepting = "all_proxy=c no_proxy=.example.org,192.0.2.0/24,example.net:8080";
        for (variables, url, proxy) in [
            (all, "http://example.org", Some("a")),
            (all, "https://example.org", Some("b")),
            (all, "http://127.0.0.1:57540", None),
            (all, "https://[::1]", None),
            (all, "http://LOCALHOST:1", None),
            ("https_proxy=b ftp_proxy=d", "http://example.org", None),
            ("https_proxy= ALL_PROXY=c", "https://example.org", Some("c")),
            ("all_proxy=c NO_PROXY=*", "https://example.org", None),
            (excepting, "https://example.org", None),
            (excepting, "https://times.example.org", None),
            (excepting, "https://notexample.org", Some("c")),
            (excepting, "http://192.0.2.7", None),
            (excepting, "http://example.net:8080", None),
            (excepting, "http://example.net", Some("c")),
        ] {
            let variable = |name: &str| {
                variables.split(' ').find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
            };
            assert_eq!(choose(&url.parse().unwrap(), variable).as_deref(), proxy, "{variables} {url}");
        }
    }
}
