//! Stand-ins on loopback for what lies around the service.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

/// One HTTP request.
#[derive(Clone)]
pub struct Request {
    pub head: Vec<String>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn read(mut stream: impl BufRead) -> Option<Self> {
        let head: Vec<String> =
            (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.unwrap_or(0)];
        stream.read_exact(&mut body).ok()?;
        (!head.is_empty()).then_some(Self { head, body })
    }

    pub fn is_for(&self, path: &str) -> bool {
        self.head[0].contains(&format!("/api/v1{path}"))
    }

    /// What the service answers, or nothing if it cannot be reached.
    pub fn pass_to(&self, service: SocketAddr) -> Vec<u8> {
        let mut answer = Vec::new();
        if let Ok(mut stream) = TcpStream::connect(service) {
            let head = format!("{}\r\nconnection: close\r\n\r\n", self.head.join("\r\n"));
            _ = stream
                .write_all(&[head.as_bytes(), &self.body].concat())
                .and_then(|()| stream.read_to_end(&mut answer));
        }
        answer
    }
}

/// A whole answer. `status` may be followed by header lines.
pub fn answer(status: &str, body: &str) -> Vec<u8> {
    format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len()).into_bytes()
}

/// The bytes to send before hanging up, or `None` to keep the caller waiting.
type Behaviour = Arc<dyn Fn(&Request) -> Option<Vec<u8>> + Send + Sync>;

/// A web server whose behaviour a test can change. At first it hangs up on everything.
pub struct Mock {
    pub url: String,
    behaviour: Arc<Mutex<Behaviour>>,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mock =
            Self { url, behaviour: Arc::new(Mutex::new(Arc::new(|_| Some(Vec::new())))), requests: Arc::default() };
        let (behaviour, requests) = (mock.behaviour.clone(), mock.requests.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (behaviour, requests) = (behaviour.clone(), requests.clone());
                std::thread::spawn(move || {
                    let Some(request) = Request::read(BufReader::new(&stream)) else { return };
                    let behave = behaviour.lock().unwrap().clone();
                    let answer = behave(&request);
                    requests.lock().unwrap().push(request);
                    _ = match answer {
                        Some(answer) => stream.write_all(&answer),
                        None => stream.read(&mut [0]).map(drop),
                    };
                });
            }
        });
        mock
    }

    /// Also forgets the requests so far.
    pub fn behave(&self, behaviour: impl Fn(&Request) -> Option<Vec<u8>> + Send + Sync + 'static) {
        *self.behaviour.lock().unwrap() = Arc::new(behaviour);
        self.requests.lock().unwrap().clear();
    }

    /// Acts as a proxy.
    pub fn pass_to(&self, service: SocketAddr) {
        self.behave(move |request| Some(request.pass_to(service)));
    }

    pub fn hang_up(&self) {
        self.behave(|_| Some(Vec::new()));
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// How many requests there have been for a path of the API.
    pub fn count(&self, path: &str) -> usize {
        self.requests.lock().unwrap().iter().filter(|request| request.is_for(path)).count()
    }
}
