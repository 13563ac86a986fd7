//! Following what a server says: its mods first, and its game once the client has those.

use towbar::catalog::{Joining, Problem};
use towbar_harness::Game;

use super::playing::{Change, Playing};
use super::{Answer, Client, Ending, answer, dialling};
use crate::link::Room;
use crate::telling;
use crate::wire::{Tick, ToClient, ToServer};

/// So many things from the server are looked at between two ticks, at most.
const AT_ONCE: usize = 4096;

pub enum Awaited {
    /// Joining, with the lineup of this number.
    Entry(u64),
    /// A change of mods, with those that start anew.
    Change(Vec<String>, Tick),
}

fn taken<T>(answer: &mut Option<Answer<T>>) -> Result<Option<T>, Ending> {
    let outcome = answer.as_mut().and_then(|answer| answer.try_recv().ok());
    answer.take_if(|_| outcome.is_some());
    outcome.transpose()
}

impl<G: Game> Client<G> {
    pub(super) fn listen(&mut self) -> Result<(), Ending> {
        if let Some((link, server)) = taken(&mut self.dialling)? {
            (self.link, self.own.0) = (Some(link), server);
        }
        for _ in 0..AT_ONCE {
            let Some(link) = &mut self.link else { break };
            match link.receive() {
                Some(item) => item.map_err(Ending::malformed).and_then(|it| self.hear(it))?,
                None => return link.ending().map_or(Ok(()), |cause| Err(Ending::of(&cause))),
            }
        }
        Ok(())
    }

    fn hear(&mut self, (item, room): (ToClient, Room)) -> Result<(), Ending> {
        if let ToClient::Welcome(tick) | ToClient::Tick(tick) | ToClient::Loose(tick) = &item {
            self.pace.hear(tick.ticks);
        }
        match (item, &mut self.playing) {
            (ToClient::Lineup { number, bytes }, None) => {
                self.compare(&bytes, Awaited::Entry(number))?
            }
            (ToClient::Welcome(tick), None) if self.joining.is_some() && self.awaited.is_none() => {
                let playing = Playing::start(&self.prepared, tick).map_err(Ending::malformed)?;
                telling::log_skipped(&mut self.playing.insert(playing).half.mods);
            }
            (ToClient::Tick(tick), Some(playing)) => playing.add_frame(tick, None, room),
            (ToClient::Change { lineup, restarted, then }, Some(playing)) => {
                playing.add_frame(then, Some(Change { lineup, restarted }), room)
            }
            (ToClient::Heard(heard), Some(_)) if heard.is_within_limits() => self.keep_heard(heard),
            // It may overtake the welcome.
            (ToClient::Loose(tick), playing) => playing
                .iter_mut()
                .zip([(tick, room)])
                .for_each(|(it, (tick, room))| it.add_loose(tick, room)),
            _ => return Err(Ending::malformed("it has spoken out of turn")),
        }
        Ok(())
    }

    fn compare(&mut self, lineup: &[u8], awaited: Awaited) -> Result<(), Problem> {
        let (server, home, own) = &self.own;
        match &mut self.joining {
            Some(joining) => joining.follow(lineup)?,
            None => self.joining = Some(Joining::new(home, server, own, lineup)?),
        }
        (self.awaited, self.download) = (Some(awaited), None);
        if self.accepts_all {
            self.accept();
        }
        Ok(())
    }

    /// Goes on with any download, and with what waits for the mods once they are there.
    pub(super) fn fetch(&mut self) -> Result<(), Ending> {
        let (Some(_), Some(joining), Some(link)) = (&self.awaited, &mut self.joining, &self.link)
        else {
            return Ok(());
        };
        taken(&mut self.download)?.map_or(Ok(()), |part| joining.receive(&part))?;
        if self.download.is_some() || !joining.is_possible() || joining.needs_consent() {
            return Ok(());
        }
        if let Some(request) = joining.request()? {
            self.download =
                Some(answer(&self.network, dialling::ask(link.connection.clone(), request)));
            return Ok(());
        }
        self.prepared = self.prepared.next(&joining.plan()?);
        match (self.awaited.take(), &mut self.playing) {
            (Some(Awaited::Entry(lineup)), _) => {
                let ticket = self.owners_ticket.as_deref().unwrap_or(joining.ticket()).into();
                link.send(&ToServer::Ready { lineup, ticket })
            }
            (Some(Awaited::Change(restarted, then)), Some(playing)) => {
                let is_known = |id: &&String| self.prepared.mods().iter().any(|it| it.id() == *id);
                let restarted =
                    std::collections::BTreeSet::from_iter(restarted.iter().filter(is_known));
                self.prepared =
                    restarted.into_iter().fold(self.prepared.clone(), |all, id| all.restarting(id));
                playing.apply(&self.prepared, then).map_err(Ending::malformed)?;
                telling::log_change(&mut playing.half.mods);
            }
            _ => {}
        }
        Ok(())
    }

    /// Stops short where the server's mods change to some that are not here yet.
    pub(super) fn take_in(&mut self) -> Result<(), Ending> {
        while self.awaited.is_none()
            && let Some(playing) = &mut self.playing
            && let Some((change, then)) = playing.take_in().map_err(Ending::malformed)?
        {
            self.compare(&change.lineup, Awaited::Change(change.restarted, then))?;
            self.fetch()?;
        }
        Ok(())
    }
}
