//! The format of `apply_patch`, from `*** Begin Patch` to `*** End Patch`.

use super::{Change, FilePatch};

fn header(line: &str) -> Option<FilePatch> {
    let (kind, path) = line.trim().strip_prefix("*** ")?.split_once(" File:")?;
    let change = match kind {
        "Add" => Change::Add(String::new()),
        "Update" => Change::Update(Vec::new()),
        "Delete" => Change::Delete,
        _ => return None,
    };
    Some(FilePatch { path: path.trim().to_owned(), change, moved_to: None })
}

pub fn is_header(line: &str) -> bool {
    header(line).is_some()
}

pub fn files(text: &str) -> Vec<FilePatch> {
    let mut files: Vec<FilePatch> = Vec::new();
    let mut open = false;
    for line in text.lines() {
        // Hosts accept a padded header, so one counts even where it could be a line of context.
        if let Some(file) = header(line) {
            files.push(file);
            open = true;
        } else if let Some(file) = files.last_mut().filter(|_| open) {
            match line.trim() {
                marker if let Some(path) = marker.strip_prefix("*** Move to:") => {
                    file.moved_to = Some(path.trim().to_owned());
                }
                "*** End Patch" => open = false,
                "*** End of File" => {}
                _ if line.starts_with("@@") => file.change.start_hunk(),
                _ => file.change.push_line(line),
            }
        }
    }
    files
}
