//! The thread on which an end's sockets and timers run.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use quinn::Endpoint;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;
use towbar::catalog::Problem;

/// How long the last words to the other end may take.
const GOODBYE: Duration = Duration::from_secs(2);

pub struct Network {
    pub runtime: Handle,
    pub endpoints: Endpoints,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// Those that are closed with the network.
#[derive(Clone, Default)]
pub struct Endpoints(Arc<Mutex<Vec<Endpoint>>>);

impl Endpoints {
    pub fn add(&self, endpoint: &Endpoint) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(endpoint.clone());
    }
}

impl Network {
    pub fn start(name: &str, last_words: &'static str) -> Result<Self, Problem> {
        let failed = |cause| Problem::new(format!("the network's thread cannot start: {cause}"));
        let runtime = Builder::new_current_thread().enable_all().build().map_err(failed)?;
        let ((stop, stopped), endpoints) = (oneshot::channel(), Endpoints::default());
        let (handle, own) = (runtime.handle().clone(), endpoints.clone());
        let work = move || {
            runtime.block_on(async {
                stopped.await.ok();
                let all =
                    std::mem::take(&mut *own.0.lock().unwrap_or_else(PoisonError::into_inner));
                for endpoint in all {
                    endpoint.close(0u8.into(), last_words.as_bytes());
                    tokio::time::timeout(GOODBYE, endpoint.wait_idle()).await.ok();
                }
            });
            // A name server may never answer.
            runtime.shutdown_background();
        };
        let thread = thread::Builder::new().name(name.into()).spawn(work).map_err(failed)?;
        Ok(Self { runtime: handle, endpoints, running: Some((stop, thread)) })
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}
