//! The options with which `play` and `run` join a server.

use clap::Args;
use towbar_net::Destination;

#[derive(Args)]
pub struct Password {
    /// The server's password [default: TOWBAR_PASSWORD, which other users of this computer cannot see]
    #[arg(long)]
    password: Option<String>,
}

#[derive(Args)]
#[command(mut_arg("password", |it| it.requires("connect")))]
pub struct Connect {
    /// Join the server at this address, such as example.org or 192.0.2.7:7461
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["level", "avatar", "load"])]
    connect: Option<String>,
    /// What the other players see you as
    #[arg(long, requires = "connect")]
    name: Option<String>,
    /// Agree that this new key is that of the server which you joined at this address before
    #[arg(long, requires = "connect", value_name = "KEY")]
    accept_key: Option<String>,
    #[command(flatten)]
    password: Password,
}

impl Password {
    /// It is empty if there is none.
    pub fn given(&self) -> String {
        self.password.clone().or_else(|| std::env::var("TOWBAR_PASSWORD").ok()).unwrap_or_default()
    }
}

impl Connect {
    pub fn destination(&self) -> Option<Destination> {
        let mut to = Destination::new(self.connect.as_ref()?);
        (to.password, to.name) = (self.password.given(), self.name.clone().unwrap_or_default());
        to.accepted_key = self.accept_key.as_deref().unwrap_or_default().trim().to_lowercase();
        Some(to)
    }
}
