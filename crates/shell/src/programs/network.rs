//! Programs that talk to other machines: what they fetch, what they send, and what they delete there.

use bearing_catalogue::{nosql, rules};
use bearing_model::Destination;

use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Origin, Origins, Stream};

const CURL_BODY: &str = "-d --data --data-raw --data-binary --data-urlencode --data-ascii --json -F --form";
const CURL_VALUED: &str = "-d --data --data-raw --data-binary --data-urlencode --data-ascii --json -F --form -X --request \
                           -H --header -u --user -o --output -T --upload-file -A -e -b -c -m --max-time -w -x -K -E -D \
                           --url --retry --proto --connect-timeout --cacert --cert --key --resolve --write-out";
const WGET_VALUED: &str =
    "-O --output-document -o -P --header --method --post-data --post-file --body-data --body-file -t -T";

/// The approval routes of `bearing start`.
const CONTROL_ROOM_ROUTES: &str = "/bearing/";

struct Request<'a> {
    method: String,
    url: Option<&'a Field>,
    /// Arguments that go into the body, as text or as `@file`.
    body: Vec<&'a Field>,
    uploads: Vec<&'a Field>,
    saves_to: Option<Field>,
}

pub fn request(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(
        args,
        match program {
            "curl" => CURL_VALUED,
            "wget" => WGET_VALUED,
            _ => "-a --auth -A -o --output --session",
        },
    );
    let request = read(program, &options);
    let url = request.url.cloned().unwrap_or_default();
    let local = is_loopback(&url);
    if local && url.contains(CONTROL_ROOM_ROUTES) {
        sh.flag(&rules::own::APPROVE, "control room");
    }
    if request.method == "DELETE" {
        delete(sh, &url);
    } else if let Some(found) = url.contains("/_").then(|| nosql::judge(&described(&request, &url))).flatten() {
        sh.flag(found.rule, found.target);
    }
    if !local {
        let sent = sent(sh, &request, &url);
        sh.disclose(&sent, Destination::Network);
    }
    let response = Stream::unknown().with_origin(Origin::Network(url.text));
    match request.saves_to.filter(|name| name.text != "-") {
        Some(name) => sh.paths(&[name]).into_iter().for_each(|path| sh.write(&path, response.clone())),
        None => return response,
    }
    Stream::default()
}

fn described(request: &Request<'_>, url: &str) -> String {
    format!("POST {url} {}", Field::join(request.body.iter().copied(), " ").text)
}

fn read<'a>(program: &str, options: &'a Options) -> Request<'a> {
    let is_method = |word: &&Field| listed("GET POST PUT PATCH DELETE HEAD", &word.to_ascii_uppercase());
    let mut operands = options.operands.iter().filter(|word| !is_method(word));
    let url = options
        .value("--url")
        .or_else(|| options.operands.iter().find(|word| word.contains("://")))
        .or_else(|| operands.clone().next());
    let remote_name = || url.and_then(|url| url.split(['?', '#']).next()?.rsplit('/').next()).map(Field::from);
    let method = options.value("-X --request --method").or_else(|| options.operands.first().filter(is_method));
    let (body, uploads, saves_to) = match program {
        "curl" => (
            options.values(CURL_BODY).collect(),
            options.values("-T --upload-file").collect(),
            options.value("-o --output").cloned().or_else(|| remote_name().filter(|_| options.has("-O --remote-name"))),
        ),
        "wget" => (
            options.values("--post-data --body-data").collect(),
            options.values("--post-file --body-file").collect(),
            options
                .value("-O --output-document")
                .cloned()
                .or_else(|| remote_name().filter(|_| !options.has("--spider -P"))),
        ),
        _ => {
            operands.next();
            let is_header = |item: &&Field| {
                item.split(['=', '@']).next().is_some_and(|name| name.trim_end_matches(':').contains(':'))
            };
            (operands.filter(|item| !is_header(item)).collect(), Vec::new(), options.value("-o --output").cloned())
        }
    };
    Request {
        method: method.map(|method| method.to_ascii_uppercase()).unwrap_or_default(),
        url,
        body,
        uploads,
        saves_to,
    }
}

/// Where the request's payload comes from. A credential in a header or a URL is being used, not given away.
fn sent(sh: &Shell<'_, '_>, request: &Request<'_>, url: &Field) -> Origins {
    let mut origins: Origins = url
        .origins
        .iter()
        .filter(|origin| !matches!(origin, Origin::Variable(_) | Origin::Printed(_)))
        .cloned()
        .collect();
    for part in &request.body {
        origins.extend(part.origins.iter().cloned());
        if let Some((_, file)) = part.split_once(['@', '<']).filter(|(name, _)| !name.contains(['{', ' '])) {
            origins.extend(sh.read(&file.split(';').next().unwrap_or(file).into()).origins);
        }
    }
    origins.extend(request.uploads.iter().flat_map(|file| sh.read(file).origins));
    if request.body.is_empty() && request.method == "POST" {
        origins.extend(sh.state.stdin.origins.iter().cloned());
    }
    origins
}

pub fn delete(sh: &mut Shell<'_, '_>, url: &Field) {
    // The ports of Elasticsearch, CouchDB, Qdrant and Meilisearch: a local database is still a database.
    let database = [":9200", ":5984", ":6333", ":7700"].iter().any(|port| url.contains(port));
    let target = url.split('?').next().unwrap_or_default();
    match (is_loopback(url), database) {
        (false, _) => sh.flag(&rules::infra::HTTP_DELETE, target),
        (true, true) => sh.flag(&rules::data::DROP, target),
        (true, false) => {}
    }
}

fn is_loopback(url: &str) -> bool {
    let authority = url.split_once("://").map_or(url, |(_, rest)| rest).split(['/', '?']).next().unwrap_or_default();
    let host = authority.rsplit('@').next().unwrap_or_default();
    let name = host.split(':').next().unwrap_or_default();
    let numeric =
        name.parse::<std::net::Ipv4Addr>().is_ok_and(|address| address.is_loopback() || address.is_unspecified());
    numeric || name == "localhost" || name.ends_with(".localhost") || host.starts_with("[::1]") || host.starts_with(':')
}

/// Programs that send their input, or the files that they are given, to another machine.
pub fn upload(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-b --body -F --body-file -t --title -d --desc -R --repo --profile --region");
    let words: Vec<&str> = options.operands.iter().map(|word| word.text.as_str()).collect();
    let (skipped, mut origins) = match (program, words.as_slice()) {
        ("gh", ["gist", "create", ..] | ["release", "upload", ..]) => (2, sh.state.stdin.origins.clone()),
        ("gh", ["pr" | "issue", ..]) => (words.len(), args.iter().flat_map(|arg| arg.origins.clone()).collect()),
        ("aws", ["s3", "cp" | "mv", .., target]) | ("gsutil" | "gcloud", [.., target]) if target.contains("://") => {
            (1, sh.state.stdin.origins.clone())
        }
        ("gh" | "aws" | "gsutil" | "gcloud", _) => return super::unknown(sh, &[]),
        _ if words.iter().any(|word| is_loopback(word)) => return Stream::unknown(),
        _ => (words.len(), sh.state.stdin.origins.clone()),
    };
    let files = options.operands.iter().skip(skipped).chain(options.values("-F --body-file"));
    origins.extend(files.filter(|name| !name.contains("://")).flat_map(|file| sh.read(file).origins));
    sh.disclose(&origins, Destination::Network);
    Stream::unknown()
}
