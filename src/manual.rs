//! Keeps the tables of the manual in step with those of the code.

/// Asserts that `table` is all that follows `heading` on a page of `docs/`. With `ESSLC_BLESS` set, makes it so.
pub(crate) fn assert_ends_with(page: &str, heading: &str, table: &str) {
    let path = format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let stored = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (prose, _) = stored.split_once(heading).unwrap();
    let current = format!("{prose}{heading}{table}");
    if std::env::var_os("ESSLC_BLESS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(stored == current, "docs/{page} is stale: run this test with ESSLC_BLESS=1");
}
