//! Numbers that go to the server and back, reliably and not. Each side logs what it gets.

use towbar::prelude::*;

const LAST: i64 = 200;

#[derive(Default, Fields)]
struct Post {
    #[replicated]
    count: i64,
    #[replicated(unreliable)]
    hum: i64,
}

#[component]
impl Component for Post {}

#[derive(Default)]
struct Courier {
    sent: i64,
    waiting: i64,
    seen: (i64, i64),
    quiet_ticks: u32,
}

fn post() -> Result<Object> {
    Ok(Object::find("Post")?.ok_or("there is no post")?)
}

#[export]
impl Mod for Courier {
    fn start(&mut self) -> Result<()> {
        register::<Post>()
    }

    /// One a tick, so that each value is sent.
    fn server_tick(&mut self, _: f32) -> Result<()> {
        let count = post()?.change(|post: &mut Post| {
            post.count += i64::from(self.waiting > 0);
            post.hum = post.count;
            post.count
        })?;
        if self.waiting > 0 {
            self.waiting -= 1;
            messages::send("letter", count.to_string().as_bytes(), Delivery::Reliable)?;
            let pushed = Object::find("Crate")?.ok_or("there is no crate")?;
            pushed.teleport(pushed.transform()?.position + Vec3::X * 0.01, Quat::IDENTITY)?;
        }
        Ok(())
    }

    fn client_tick(&mut self, _: f32) -> Result<()> {
        if self.sent < LAST {
            self.sent += 1;
            messages::send("letter", self.sent.to_string().as_bytes(), Delivery::Reliable)?;
            messages::send("card", self.sent.to_string().as_bytes(), Delivery::Unreliable)?;
        }
        let Post { count, hum } = post()?.read()?.ok_or("it is no post")?;
        if hum != self.seen.1 {
            info!("hum {hum}");
        }
        self.seen = (count, hum);
        self.quiet_ticks += u32::from(self.seen == (LAST, LAST));
        if self.quiet_ticks == 300 {
            error!("all is delivered");
        }
        Ok(())
    }
}

#[export]
impl WorldHooks for Courier {
    fn message_received(&mut self, name: String, data: Vec<u8>, by: Option<Object>) -> Result<()> {
        let number: i64 = String::from_utf8_lossy(&data).parse().map_err(|_| "it is no number")?;
        info!("{name} {number}");
        // What was set reliably in its tick has come with it.
        if by.is_none() && post()?.read::<Post>()?.is_some_and(|post| post.count >= number) {
            info!("count {number}");
        }
        self.waiting += i64::from(name == "letter" && by.is_some());
        Ok(())
    }
}
