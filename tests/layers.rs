//! The code keeps to the layers that `docs/architecture.md` draws.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Any module may use these.
const FOUNDATIONS: [&str; 1] = ["math"];
/// The ways out of the program, which only `host` takes. `store` is handed the path of its one file.
const OUTSIDE: [&str; 7] =
    ["Instant", "SystemTime", "std::env", "std::net", "std::process", "std::thread", "static mut"];

/// Each row of the code map, as its modules and those that they may use.
fn code_map() -> Vec<(String, Vec<String>)> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let quoted =
        |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>();
    let mut map: Vec<(String, Vec<String>)> = Vec::new();
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells: Vec<&str> = row.split('|').collect();
        let uses = match cells[3].trim() {
            "all above" => map.iter().map(|(module, _)| module.clone()).collect(),
            named => quoted(named),
        };
        map.extend(quoted(cells[1]).into_iter().map(|module| (module, uses.clone())));
    }
    map
}

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn each_module_uses_only_what_the_code_map_allows() {
    let (map, source) = (code_map(), Path::new(ROOT).join("src"));
    let mut imports = 0;
    for file in files(source.clone()) {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "pins"].contains(&module) || path.iter().any(|part| part == "tests") {
            continue;
        }
        let (_, uses) = map.iter().find(|(name, _)| name == module).expect("it is on the map");
        let text = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|glyph: char| !glyph.is_alphanumeric()).next().unwrap();
            let is_allowed = used == module
                || FOUNDATIONS.contains(&used)
                || uses.iter().any(|name| name == used);
            assert!(is_allowed, "{} uses `{used}`", file.display());
            imports += 1;
        }
        for way in OUTSIDE.iter().filter(|_| module != "host") {
            assert!(!code.contains(way), "{} uses `{way}`", file.display());
        }
        assert!(
            ["host", "store"].contains(&module) || !code.contains("std::fs"),
            "{}",
            file.display()
        );
    }
    assert!(imports > 200);
}
