//! The operator's named pipe, which Windows lets only its maker and administrators write to.

use std::fs::File;
use std::io;
use std::path::Path;

use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};

pub(in crate::host::server) struct Listener {
    name: String,
    waiting: NamedPipeServer,
}

impl Listener {
    pub(in crate::host::server) fn bind(folder: &Path) -> io::Result<Self> {
        let name = pipe_name(folder)?;
        Ok(Self { waiting: ServerOptions::new().first_pipe_instance(true).create(&name)?, name })
    }

    pub(super) async fn accept(&mut self) -> io::Result<NamedPipeServer> {
        self.waiting.connect().await?;
        Ok(std::mem::replace(&mut self.waiting, ServerOptions::new().create(&self.name)?))
    }
}

pub(super) fn connect(folder: &Path) -> io::Result<File> {
    File::options().read(true).write(true).open(pipe_name(folder)?)
}

fn pipe_name(folder: &Path) -> io::Result<String> {
    let folder = std::path::absolute(folder)?.to_string_lossy().to_lowercase();
    Ok(format!(r"\\.\pipe\paledot-{:x}", fxhash::hash64(&folder)))
}
