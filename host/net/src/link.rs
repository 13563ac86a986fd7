//! A connection as a game's thread has it. Nothing here ever waits.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use quinn::{Connection, ConnectionError, RecvStream, SendStream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use towbar::replication::encode;

use crate::transport::DATAGRAM_BUFFER_BYTES;
use crate::wire::{self, Closing};

/// What a frame or a datagram counts as, at least.
const LEAST_BYTES: usize = 512;

/// The most of the words that a connection is closed with.
const REASON_BYTES: usize = 900;

/// Bytes that follow each other. Links share them, so a large world is held once for all players.
pub type Pieces = Vec<Arc<[u8]>>;

pub struct Link<T> {
    pub connection: Connection,
    outbox: mpsc::UnboundedSender<Pieces>,
    unsent: Arc<AtomicUsize>,
    inbox: mpsc::UnboundedReceiver<Result<(T, Room), String>>,
}

/// The memory that something from the other end takes. Once too much is held, no more is read.
pub struct Room(OwnedSemaphorePermit);

/// The bytes that have crossed a connection, with the transport's own but without UDP's and IP's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Traffic {
    /// From this end.
    pub sent: u64,
    /// To it.
    pub received: u64,
}

pub enum Unread {
    Closed,
    Refused(String),
}

impl Room {
    pub fn bytes(&self) -> usize {
        self.0.num_permits()
    }
}

pub fn size_of_all(pieces: &Pieces) -> usize {
    pieces.iter().map(|piece| piece.len()).sum()
}

pub fn frame(item: &impl Serialize) -> Vec<u8> {
    start_of_frame(&encode(item), 0)
}

fn start_of_frame(start: &[u8], more_bytes: usize) -> Vec<u8> {
    [&u32::try_from(start.len() + more_bytes).unwrap_or(u32::MAX).to_be_bytes()[..], start].concat()
}

/// With its size. Memory is taken as the bytes come, and never for a size that they claim.
pub async fn read_frame<T: DeserializeOwned>(
    stream: &mut RecvStream,
    limit: usize,
) -> Result<(T, usize), Unread> {
    let broken = |cause: std::io::Error| match cause.kind() {
        std::io::ErrorKind::NotConnected => Unread::Closed,
        _ => Unread::Refused("its stream has ended".into()),
    };
    let (size, mut body) = (stream.read_u32().await.map_err(broken)? as usize, Vec::new());
    if size > limit {
        return Err(Unread::Refused(format!(
            "it sent {size} bytes at once, and the limit is {limit}"
        )));
    }
    stream.take(size as u64).read_to_end(&mut body).await.map_err(broken)?;
    wire::decode(&body)
        .map(|item| (item, size))
        .map_err(|error| Unread::Refused(error.message().into()))
}

pub fn close(connection: &Connection, code: Closing, reason: &str) {
    connection
        .close((code as u8).into(), &reason.as_bytes()[..reason.floor_char_boundary(REASON_BYTES)]);
}

impl<T: DeserializeOwned + Send + 'static> Link<T> {
    /// Call it on the network's thread. `limit` is for one frame.
    pub fn open(
        connection: Connection,
        (mut send, mut receive): (SendStream, RecvStream),
        limit: usize,
    ) -> Self {
        let ((outbox, mut queued), unsent) =
            (mpsc::unbounded_channel::<Pieces>(), Arc::<AtomicUsize>::default());
        let ((framed, inbox), room) =
            (mpsc::unbounded_channel(), Arc::new(Semaphore::new(2 * limit)));
        let (waiting, loose, own, own_room) =
            (unsent.clone(), framed.clone(), connection.clone(), room.clone());
        tokio::spawn(async move {
            while let Some(frame) = queued.recv().await {
                waiting.fetch_sub(size_of_all(&frame), Relaxed);
                for piece in frame {
                    send.write_all(&piece).await.ok()?;
                }
            }
            Some(())
        });
        tokio::spawn(async move {
            loop {
                let (item, size) = match read_frame(&mut receive, limit).await {
                    Ok(read) => read,
                    Err(Unread::Refused(why)) => return framed.send(Err(why)).ok(),
                    Err(Unread::Closed) => return None,
                };
                let taken =
                    room.clone().acquire_many_owned(size.max(LEAST_BYTES) as u32).await.ok()?;
                framed.send(Ok((item, Room(taken)))).ok()?;
            }
        });
        tokio::spawn(async move {
            while let Ok(bytes) = own.read_datagram().await {
                if let Ok(taken) =
                    own_room.clone().try_acquire_many_owned(bytes.len().max(LEAST_BYTES) as u32)
                {
                    let item = wire::decode(&bytes)
                        .map_err(|error| error.message().to_owned())
                        .inspect_err(|why| _ = loose.send(Err(why.clone())))
                        .ok()?;
                    loose.send(Ok((item, Room(taken)))).ok()?;
                }
            }
            Some(())
        });
        Self { connection, outbox, unsent, inbox }
    }

    pub fn send(&self, item: &impl Serialize) {
        self.queue(vec![frame(item).into()]);
    }

    /// `item` ends with a field of bytes that is empty. It arrives with `end` in that field.
    pub fn send_ending_with(&self, item: &impl Serialize, mut end: Pieces) {
        let (mut start, size) = (encode(item), size_of_all(&end));
        start.splice(start.len() - 1.., encode(&size));
        end.insert(0, start_of_frame(&start, size).into());
        self.queue(end);
    }

    fn queue(&self, frame: Pieces) {
        self.unsent.fetch_add(size_of_all(&frame), Relaxed);
        self.outbox.send(frame).ok();
    }

    /// None is sent while earlier ones wait: they would be late, and keep the stream from its turn.
    pub fn send_loose(&self, items: impl Iterator<Item = impl Serialize>) {
        if self.connection.datagram_send_buffer_space() + (32 << 10) > DATAGRAM_BUFFER_BYTES {
            items.for_each(|item| _ = self.connection.send_datagram(encode(&item).into()));
        }
    }

    /// The frames that wait behind the one that is being sent.
    pub fn unsent_bytes(&self) -> usize {
        self.unsent.load(Relaxed)
    }

    /// The next thing that has come, or why the other end's bytes are refused.
    pub fn receive(&mut self) -> Option<Result<(T, Room), String>> {
        self.inbox.try_recv().ok()
    }

    /// Why it is over, once all that came before has been received.
    pub fn ending(&self) -> Option<ConnectionError> {
        self.connection.close_reason().filter(|_| self.inbox.is_empty())
    }

    pub fn traffic(&self) -> Traffic {
        let stats = self.connection.stats();
        Traffic { sent: stats.udp_tx.bytes, received: stats.udp_rx.bytes }
    }
}

impl<T> Drop for Link<T> {
    fn drop(&mut self) {
        if self.connection.close_reason().is_none() {
            close(&self.connection, Closing::Ordinary, "");
        }
    }
}
