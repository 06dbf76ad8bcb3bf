//! The flags of `paledot serve`, `unname` and `ban`.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use ratatui::layout::Size;

use super::shared_args::SeedArgs;
use super::value_parsers::{address, bandwidth, count, frame_rate, seconds, size};

#[derive(Args)]
pub(crate) struct ServeArgs {
    /// Where to listen; 0.0.0.0:2222 is open to other machines
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:2222", value_parser = address)]
    pub(crate) listen: SocketAddr,
    /// The host, and port if it differs, that invitations name [default: the address that the pilot connected to]
    #[arg(long, value_name = "HOST[:PORT]", value_parser = public_address)]
    pub(crate) public_address: Option<PublicAddress>,
    #[command(flatten)]
    pub(crate) universe: SeedArgs,
    /// The server's Ed25519 key, which is made if it is not there [default: host_key, beside the logbook]
    #[arg(long, value_name = "FILE")]
    pub(crate) host_key: Option<PathBuf>,
    /// Admit only these public keys [default: authorized_keys beside the settings, if it is there]
    #[arg(long, value_name = "FILE")]
    pub(crate) authorized_keys: Option<PathBuf>,
    /// Turn chat off
    #[arg(long)]
    pub(crate) no_chat: bool,
    /// Log a line of JSON for each event
    #[arg(long)]
    pub(crate) log_json: bool,
    #[command(flatten)]
    pub(crate) limits: ServerLimits,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits")]
pub(crate) struct ServerLimits {
    /// Players at once
    #[arg(long, value_name = "N", default_value = "100", value_parser = count)]
    pub(crate) max_players: usize,
    /// Pilots with keys that the logbook keeps; past this, a new key plays as a guest
    #[arg(long, value_name = "N", default_value = "10000", value_parser = count)]
    pub(crate) max_pilots: usize,
    /// Connections at once from one address
    #[arg(long, value_name = "N", default_value = "32", value_parser = count)]
    pub(crate) max_per_address: usize,
    /// Time from connecting to asking for a game
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    pub(crate) login_time: Duration,
    /// Time with no key pressed
    #[arg(long, value_name = "SECONDS", default_value = "900", value_parser = seconds)]
    pub(crate) idle_time: Duration,
    /// A player's input in a second; four seconds' worth may come at once
    #[arg(long, value_name = "RATE", default_value = "8kB", value_parser = bandwidth)]
    pub(crate) max_input: f64,
    /// The part of a larger window that is used
    #[arg(long, value_name = "COLSxROWS", default_value = "240x70", value_parser = size)]
    pub(crate) max_size: Size,
    /// Time warp
    #[arg(long, value_name = "TIMES", default_value_t = 300, value_parser = value_parser!(u32).range(1..=1000))]
    pub(crate) max_warp: u32,
    /// A player's share of one core, which is kept by lowering their frame rate
    #[arg(long, value_name = "PERCENT", default_value_t = 25, value_parser = value_parser!(u8).range(1..=100))]
    pub(crate) max_cpu: u8,
    /// Frames a second
    #[arg(long, default_value = "30", value_parser = frame_rate)]
    pub(crate) fps: f64,
}

#[derive(Args)]
pub(crate) struct UnnameArgs {
    /// The name, in any letter case
    #[arg(allow_hyphen_values = true)]
    pub(crate) name: String,
}

#[derive(Args)]
pub(crate) struct BanArgs {
    /// The pilot's call sign, or their key's fingerprint or their IP address as the server's log gives it
    #[arg(allow_hyphen_values = true)]
    pub(crate) pilot: String,
    /// Let them in again
    #[arg(long)]
    pub(crate) lift: bool,
}

/// Where players reach the server, which behind a router is not where it listens.
#[derive(Clone)]
pub(crate) struct PublicAddress {
    pub(crate) host: String,
    pub(crate) port: Option<u16>,
}

fn public_address(text: &str) -> Result<PublicAddress, String> {
    if let Ok(address) = text.parse::<SocketAddr>() {
        return Ok(PublicAddress { host: address.ip().to_string(), port: Some(address.port()) });
    }
    let (host, port) = match text.split_once(':').filter(|_| text.parse::<IpAddr>().is_err()) {
        Some((host, port)) => {
            (host, Some(port.parse().map_err(|_| "the port is a number up to 65535")?))
        }
        None => (text, None),
    };
    // The host goes into a line that players paste into a shell.
    let is_plain =
        host.chars().all(|glyph| glyph.is_ascii_alphanumeric() || ".-:_".contains(glyph));
    match is_plain && !host.is_empty() && !host.starts_with('-') {
        true => Ok(PublicAddress { host: host.into(), port }),
        false => {
            Err("give a host name or an address, such as example.org or example.org:2222".into())
        }
    }
}
