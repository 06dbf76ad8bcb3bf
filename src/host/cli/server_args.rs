//! The flags of `paledot serve`, and of its operator's commands.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use ratatui::layout::Size;

use super::shared_args::SeedArgs;
use super::value_parsers::{address, bandwidth, count, frame_rate, seconds, size, time_span};
use crate::multiplayer::MAX_LINE_COLUMNS;
use crate::text::{Name, clean, columns};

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
    /// The server's name, which pilots see on arrival
    #[arg(long, value_name = "TEXT", value_parser = server_name)]
    pub(crate) name: Option<Name>,
    /// A greeting of up to 8 lines and 500 characters, which is read again for each pilot
    #[arg(long, value_name = "FILE")]
    pub(crate) motd: Option<PathBuf>,
    /// Serve /metrics for Prometheus, and /healthz, over HTTP
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = address)]
    pub(crate) metrics: Option<SocketAddr>,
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
pub(crate) struct SanctionArgs {
    /// A call sign, a key's fingerprint or an IP address, as `paledot status` gives them
    #[arg(allow_hyphen_values = true, required_unless_present = "list")]
    pub(crate) pilot: Option<String>,
    /// How long it lasts, such as 30m, 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_name = "TIME", value_parser = time_span)]
    pub(crate) time: Option<Duration>,
    /// Why; a pilot who is banned is told
    #[arg(long, value_name = "TEXT", value_parser = line)]
    pub(crate) reason: Option<Name>,
    /// End it now
    #[arg(long, conflicts_with_all = ["time", "reason"])]
    pub(crate) lift: bool,
    /// List those in force
    #[arg(long, exclusive = true)]
    pub(crate) list: bool,
}

#[derive(Args)]
pub(crate) struct KickArgs {
    /// A call sign, a key's fingerprint or an IP address, as `paledot status` gives them
    #[arg(allow_hyphen_values = true)]
    pub(crate) pilot: String,
    /// Why; the pilot is told
    #[arg(long, value_name = "TEXT", value_parser = line)]
    pub(crate) reason: Option<Name>,
}

#[derive(Args)]
pub(crate) struct AnnounceArgs {
    /// One line, of up to 120 columns
    #[arg(allow_hyphen_values = true, value_parser = line)]
    pub(crate) text: Name,
}

fn server_name(text: &str) -> Result<Name, String> {
    const MAX_COLUMNS: usize = 40;
    text_within(MAX_COLUMNS, text)
}

fn line(text: &str) -> Result<Name, String> {
    text_within(MAX_LINE_COLUMNS, text)
}

fn text_within(max_columns: usize, text: &str) -> Result<Name, String> {
    if columns(&clean(text)) > max_columns {
        return Err(format!("it may be at most {max_columns} columns wide; shorten it"));
    }
    Name::within(max_columns, text).ok_or("it cannot be blank".into())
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
