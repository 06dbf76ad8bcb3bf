//! The server's host key, and the list of public keys that may log in.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PublicKey};
use tempfile::NamedTempFile;

/// Loads the host key, creating it if the file does not exist. An existing key is never replaced,
/// because every player's SSH client would warn of an attack.
pub(super) fn load_host_key(path: &Path) -> anyhow::Result<PrivateKey> {
    if !path.exists() {
        create_host_key(path).with_context(|| format!("cannot make the host key {path:?}"))?;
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

fn create_host_key(path: &Path) -> anyhow::Result<()> {
    let (mut secret, folder) = ([0; 32], std::path::absolute(path)?.with_file_name(""));
    getrandom::fill(&mut secret)?;
    std::fs::create_dir_all(&folder)?;
    // A temporary file is readable only by its owner, as a private key must be.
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
pub(super) struct AuthorizedKeys {
    path: PathBuf,
    /// A server that starts private stays private, even if the file is removed.
    started_private: bool,
}

impl AuthorizedKeys {
    /// Uses the `requested` file if there is one. Otherwise uses `default_path` whenever it exists.
    pub(super) fn new(requested: Option<&Path>, default_path: PathBuf) -> anyhow::Result<Self> {
        let started_private = requested.is_some() || default_path.symlink_metadata().is_ok();
        let list = Self { path: requested.map_or(default_path, Path::to_owned), started_private };
        started_private.then(|| list.read_keys()).transpose()?;
        Ok(list)
    }

    pub(super) fn is_private(&self) -> bool {
        self.started_private || self.path.symlink_metadata().is_ok()
    }

    /// Whether this key may log in. If the file cannot be read, no key may.
    pub(super) fn allows(&self, key: &PublicKey) -> bool {
        let is_listed =
            |keys: Vec<PublicKey>| keys.iter().any(|listed| listed.key_data() == key.key_data());
        !self.is_private()
            || self
                .read_keys()
                .inspect_err(|error| tracing::error!("{error:#}"))
                .is_ok_and(is_listed)
    }

    /// Reads the file. Options such as `from=` are an error, because ignoring one would allow more
    /// than the operator intended.
    fn read_keys(&self) -> anyhow::Result<Vec<PublicKey>> {
        let path = &self.path;
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {path:?}"))?;
        // Text in UTF-16 is full of zero bytes.
        anyhow::ensure!(!bytes.contains(&0), "in {path:?}: it is not UTF-8 text; save it as UTF-8");
        // Keys are ASCII, so any other byte can only be in a comment.
        let text = String::from_utf8_lossy(&bytes);
        let lines = crate::text::numbered_lines(&text).map(|(number, line)| (number, line.trim()));
        let key = |(number, line): (usize, &str)| {
            let words: Vec<&str> = line.split_whitespace().collect();
            // The Base64 of every kind of key starts like this, even if `cat` has joined its type to a comment.
            let has_second_key =
                words.iter().skip(2).any(|word| word.starts_with("AAAA") && word.len() > 60);
            anyhow::ensure!(
                !has_second_key,
                "in {path:?}: line {number} has more than one key, or options; give one key a line, with no options"
            );
            PublicKey::from_openssh(&words[..words.len().min(2)].join(" ")).map_err(|_| {
                anyhow!("in {path:?}: line {number} is not a public key; give one a line, as in a .pub file, with no options")
            })
        };
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(key).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn authorized_keys_are_read_as_people_save_them_or_refused_with_the_cause() {
        let [first, second] = [1, 2].map(|number| {
            PrivateKey::from(Ed25519Keypair::from_seed(&[number; 32]))
                .public_key()
                .to_openssh()
                .unwrap()
        });
        let read = |bytes: Vec<u8>| {
            let file = NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            let list = AuthorizedKeys { path: file.path().into(), started_private: true };
            list.read_keys()
                .map_or_else(|error| error.to_string(), |keys| format!("{} keys", keys.len()))
        };
        assert_eq!(read([first.as_bytes(), b" Andr\xe9\n"].concat()), "1 keys");
        assert_eq!(read(format!("{first} ann\r{second} bob\r").into()), "2 keys");
        assert!(
            read(format!("\r\n{first} ann{second} bob").into())
                .contains("line 2 has more than one key")
        );
        assert!(
            read(first.encode_utf16().flat_map(u16::to_le_bytes).collect())
                .contains("save it as UTF-8")
        );
    }
}
