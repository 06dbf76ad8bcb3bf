//! The server's own key, and the list of keys that may come in.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PublicKey};
use tempfile::NamedTempFile;

/// Makes one if there is none. It is never replaced: every player's client would raise the alarm.
pub(super) fn host_key(path: &Path) -> anyhow::Result<PrivateKey> {
    if !path.exists() {
        make_host_key(path).with_context(|| format!("cannot make the host key {path:?}"))?;
    }
    let read = || -> anyhow::Result<PrivateKey> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let is_private = path.metadata()?.permissions().mode() & 0o077 == 0;
            anyhow::ensure!(is_private, "others can read it; run `chmod 600` on it");
        }
        let key = PrivateKey::from_openssh(std::fs::read(path)?)?;
        anyhow::ensure!(
            key.algorithm().is_ed25519() && !key.is_encrypted(),
            "it must be an Ed25519 key with no passphrase"
        );
        Ok(key)
    };
    read().with_context(|| format!("cannot use the host key {path:?}"))
}

fn make_host_key(path: &Path) -> anyhow::Result<()> {
    let (mut secret, folder) = ([0; 32], std::path::absolute(path)?.with_file_name(""));
    getrandom::fill(&mut secret)?;
    std::fs::create_dir_all(&folder)?;
    // A temporary file is its owner's alone.
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(
        PrivateKey::from(Ed25519Keypair::from_seed(&secret)).to_openssh(LineEnding::LF)?.as_bytes(),
    )?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}

/// An `authorized_keys` file. It is read at each login, so an edit needs no restart.
#[derive(Clone)]
pub(super) struct GuestList {
    path: PathBuf,
    /// A server that began private stays so, even if the file goes.
    began_private: bool,
}

impl GuestList {
    /// The file that was asked for, or else the `usual` one whenever that is there.
    pub(super) fn new(asked: Option<&Path>, usual: PathBuf) -> anyhow::Result<Self> {
        let began_private = asked.is_some() || usual.symlink_metadata().is_ok();
        let list = Self { path: asked.map_or(usual, Path::to_owned), began_private };
        began_private.then(|| list.keys()).transpose()?;
        Ok(list)
    }

    pub(super) fn is_private(&self) -> bool {
        self.began_private || self.path.symlink_metadata().is_ok()
    }

    /// With a file that cannot be read, nobody is admitted.
    pub(super) fn admits(&self, key: &PublicKey) -> bool {
        let is_listed =
            |keys: Vec<PublicKey>| keys.iter().any(|listed| listed.key_data() == key.key_data());
        !self.is_private()
            || self.keys().inspect_err(|error| tracing::error!("{error:#}")).is_ok_and(is_listed)
    }

    /// Options such as `from=` are refused, since to ignore one would admit more than was meant.
    fn keys(&self) -> anyhow::Result<Vec<PublicKey>> {
        let text = std::fs::read_to_string(&self.path)
            .with_context(|| format!("cannot read {:?}", self.path))?;
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let key = |(number, line): (usize, &str)| {
            let words: Vec<&str> = line.split_whitespace().take(2).collect();
            PublicKey::from_openssh(&words.join(" ")).map_err(|_| {
                anyhow!("in {:?}: line {number} is not a public key; give one a line, as in a .pub file, with no options", self.path)
            })
        };
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(key).collect()
    }
}
