//! Waits for a child process with a time limit, so that a test fails instead of hanging.

use std::io::{Read, Write};
use std::process::{Child, Output};
use std::thread;
use std::time::{Duration, Instant};

/// Only a failing test ever waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Writes `input` to the child, and collects its output until it exits. Only the streams that were
/// piped are used. If the child runs for too long, this kills it and panics.
pub(crate) fn wait_for_output(mut child: Child, input: &[u8]) -> Output {
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        // A command that refuses its input may close the pipe before it has all been written.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        let (stdout, stderr) = (scope.spawn(|| read_all(stdout)), scope.spawn(|| read_all(stderr)));
        let started = Instant::now();
        while child.try_wait().unwrap().is_none() {
            if started.elapsed() > TIMEOUT {
                let _ = child.kill().and_then(|()| child.wait());
                panic!("the command did not exit within {TIMEOUT:?}");
            }
            thread::sleep(Duration::from_millis(2));
        }
        let status = child.wait().unwrap();
        Output { status, stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() }
    })
}

fn read_all(pipe: Option<impl Read>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(mut pipe) = pipe {
        pipe.read_to_end(&mut bytes).unwrap();
    }
    bytes
}
