//! Where the game keeps its files, and the thread through which games reach the database.

mod app_paths;
mod settings_file;
mod store_thread;

pub(super) use app_paths::AppPaths;
pub(super) use settings_file::{load_preferences, save_setting};
pub(super) use store_thread::{StoreClient, StoreThread};
