//! The operator's socket, in a folder that only the server's user can enter.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use super::ORDER_TIMEOUT;

const FILE_NAME: &str = "socket";

/// Dropping it removes its file.
pub(in crate::host::server) struct Listener {
    socket: tokio::net::UnixListener,
    path: PathBuf,
}

impl Listener {
    pub(in crate::host::server) fn bind(folder: &Path) -> io::Result<Self> {
        if connect(folder).is_ok() {
            return Err(io::Error::other("another server in this folder takes them"));
        }
        fs::create_dir_all(folder)?;
        fs::set_permissions(folder, Permissions::from_mode(0o700))?;
        let path = folder.join(FILE_NAME);
        // A server that was killed has left its file.
        let _ = fs::remove_file(&path);
        Ok(Self { socket: tokio::net::UnixListener::bind(&path)?, path })
    }

    pub(super) async fn accept(&mut self) -> io::Result<tokio::net::UnixStream> {
        Ok(self.socket.accept().await?.0)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub(super) fn connect(folder: &Path) -> io::Result<UnixStream> {
    let stream = UnixStream::connect(folder.join(FILE_NAME))?;
    stream.set_read_timeout(Some(ORDER_TIMEOUT))?;
    Ok(stream)
}
