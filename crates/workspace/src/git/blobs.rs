//! Reads many blobs with two git processes.

use super::Git;
use crate::Result;

impl Git<'_> {
    /// The content of those of the blobs, given one a line, that are within the limits.
    pub(crate) fn blobs(&self, ids: &str, largest: u64, in_all: u64) -> Result<Vec<(String, Vec<u8>)>> {
        let sizes = self.fed(&["cat-file", "--batch-check=%(objectname) %(objectsize)"], ids.as_bytes())?;
        let sizes = String::from_utf8_lossy(&sizes);
        let sized =
            sizes.lines().filter_map(|line| line.split_once(' ').and_then(|(id, n)| Some((id, n.parse().ok()?))));
        let mut total = 0;
        let fitting = sized.filter(|&(_, size)| size as u64 <= largest).take_while(|&(_, size)| {
            total += size as u64;
            total <= in_all
        });
        let fitting: Vec<(&str, usize)> = fitting.collect();
        let asked: String = fitting.iter().flat_map(|&(id, _)| [id, "\n"]).collect();
        let output = self.fed(&["cat-file", "--batch=%(objectname)"], asked.as_bytes())?;
        // Each is its id, a newline, the content and another newline.
        let mut rest = output.as_slice();
        let contents = fitting.into_iter().map_while(|(id, size)| {
            let content = rest.split_off(..id.len() + size + 2)?.get(id.len() + 1..)?.get(..size)?;
            Some((id.to_owned(), content.to_vec()))
        });
        Ok(contents.collect())
    }
}
