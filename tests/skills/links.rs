use std::path::{Path, PathBuf};

use bearing_journey::{Keyword, Role};
use bearing_skills::{ALL, PREFIX};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::{Page, ROOT, pages, pages_in};

/// Those that stay in the repository.
fn links(page: &Page) -> Vec<String> {
    let links = page.events().filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    links.filter(|link| !link.contains(':')).collect()
}

/// As GitHub makes them from headings.
fn anchors(page: &Page) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in page.events() {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text.to_lowercase().replace(' ', "-"),
            Event::End(TagEnd::Heading(_)) => {
                anchors.push(heading.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""));
            }
            _ => {}
        }
    }
    anchors
}

/// The file that a link leads to, from the root.
fn resolve(page: &Page, link: &str) -> Option<PathBuf> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    let root = Path::new(ROOT).canonicalize().unwrap();
    let path = root.join(path).canonicalize().ok()?.strip_prefix(root).ok()?.to_owned();
    (anchor.is_empty() || anchors(&Page::read(&path)).iter().any(|known| known == anchor)).then_some(path)
}

#[test]
fn every_link_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        let links = links(&page).into_iter().filter(|link| resolve(&page, link).is_none());
        broken.extend(links.map(|link| format!("{}: {link}", page.path.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_missing_file_or_heading_does_not_resolve() {
    let page = Page::read("skills/bearing-ship/SKILL.md");
    let found = ["#manual-checks", "#manual", "../bearing-db/SKILL.md#changing-data", "../bearing-sql/SKILL.md"];
    assert_eq!(found.map(|link| resolve(&page, link).is_some()), [true, false, true, false]);
}

/// Only the skills are installed, and an agent finds a reference only through a link.
#[test]
fn skills_link_to_all_their_references_and_to_nothing_else() {
    let mut pages = pages_in(Path::new("skills"));
    pages.retain(|page| page.path != Path::new("skills/README.md"));
    let targets = |page| links(page).into_iter().filter_map(move |link| resolve(page, &link));
    let linked: Vec<PathBuf> = pages.iter().flat_map(targets).collect();
    for path in &linked {
        assert!(pages.iter().any(|page| page.path == *path), "{} is not installed", path.display());
    }
    for Page { path, .. } in &pages {
        assert!(path.ends_with("SKILL.md") || linked.contains(path), "nothing links to {}", path.display());
    }
}

#[test]
fn every_skill_or_agent_that_a_skill_names_exists() {
    for page in pages_in(Path::new("skills")) {
        for event in page.events() {
            let Event::Code(code) = event else { continue };
            let Some(name) = code.strip_prefix(PREFIX).filter(|name| *name != "*") else { continue };
            let exists = ALL.iter().any(|skill| skill.name == name) || Role::named(name).is_some();
            assert!(exists, "{} names {code}", page.path.display());
        }
    }
}
