//! Benchmarks beside other libraries and programs. They need the crate's internals, so they are built as its ignored
//! tests. `docs/figures.md` has the commands.

mod boulders;
mod versus_euc;
#[cfg(target_os = "linux")]
mod versus_llvmpipe;
mod versus_noise;
mod versus_ratatui_and_chafa;
