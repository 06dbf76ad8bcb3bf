//! Where the game keeps its files, and the thread through which games reach the database.

mod app_paths;
mod lock_wait;
mod output_file;
mod settings_file;
mod store_client;
mod store_thread;
mod store_worker;
mod text_file;

pub(super) use app_paths::AppPaths;
pub(super) use lock_wait::wait_while_locked;
pub(super) use output_file::{PendingFile, replace_file};
pub(super) use settings_file::{edit_settings_file, load_settings_file};
pub(super) use store_client::StoreClient;
pub(super) use store_thread::StoreThread;
pub(super) use text_file::read_text;
