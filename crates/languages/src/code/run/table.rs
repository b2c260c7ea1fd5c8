//! The library calls that matter, by language. A call that is not here does nothing.

use std::borrow::Cow;

use super::value::Value;
use crate::code::{Language, Source, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    File(FileAction),
    Path(PathAction),
    Print,
    /// Returns its first argument, as far as it matters here.
    Same,
    /// Lists what a loop over its argument would see.
    Collect,
    /// Returns what its arguments hold, in another form.
    Convert,
    Parse,
    /// Writes its first argument to the stream that is its second, or returns it.
    Dump,
    /// Calls the method of this name on its first argument.
    Method(&'static str),
    Enumerate,
    Map,
    Getenv,
    ReadSettings,
    Import,
    /// A command line, or a list of arguments.
    Command,
    /// A program and then its arguments, listed or not.
    Spawn,
    Split,
    Eval,
    Fetch,
    HttpDelete,
    /// A client of what this program also reaches.
    Client(&'static str),
    /// A database that is in memory unless it is given a file.
    Database,
    /// Whether a name matches a wildcard pattern.
    MatchName,
    /// Whether its second argument matches the regex that is its first.
    Search,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileAction {
    Chdir,
    /// Recursive if its options say so.
    Delete,
    DeleteTree,
    /// Removes only an empty folder, unless its options say otherwise.
    DeleteFolder,
    Empty,
    Move,
    Copy,
    Open,
    /// Perl's, which takes the handle first.
    OpenHandle,
    OpenForWriting,
    Read,
    Show,
    Write,
    Append,
    Truncate,
    Edit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathAction {
    Object,
    /// An absolute part starts the path afresh.
    Resolve,
    Join,
    ExpandHome,
    ExpandVariables,
    Folder,
    Name,
    Home,
    Cwd,
    TempRoot,
    Temp,
    Glob,
    /// The names in a folder.
    Names,
    /// The paths in a folder.
    Entries,
    Walk,
}

use Action::{File, Path};
use FileAction as F;
use PathAction as P;

pub fn action(language: Language, name: &str) -> Option<Action> {
    match language {
        Language::Python => python(name),
        Language::JavaScript => javascript(name.strip_suffix("Sync").unwrap_or(name)),
        Language::Ruby => ruby(name),
        Language::Perl | Language::Php => perl_or_php(name),
    }
}

/// The value of a name that the code does not define.
pub fn symbol(language: Language, name: Cow<'_, str>) -> Value<'_> {
    match (language, &*name) {
        (_, "os.environ" | "process.env" | "Bun.env" | "Deno.env" | "import.meta.env")
        | (Language::Ruby | Language::Perl | Language::Php, "ENV" | "$ENV" | "$_ENV") => {
            Value::Settings(vec![Source::Environment])
        }
        (_, "os.sep" | "os.path.sep" | "path.sep") => Value::text("/"),
        (_, "os.curdir") => Value::text("."),
        (_, "os.pardir") => Value::text(".."),
        (_, "os.devnull") => Value::text("/dev/null"),
        (_, "Dir.home") => Value::Text(Word::variable("HOME")),
        (_, "Dir.pwd") => Value::Text(Word::variable("PWD")),
        (_, "fs.promises" | "fs.default") => Value::Symbol("fs".into()),
        (_, "path.posix" | "path.default") => Value::Symbol("path".into()),
        _ => Value::Symbol(name),
    }
}

pub fn module<'a>(language: Language, name: &str) -> Value<'a> {
    let name = match name.trim_start_matches("node:").trim_start_matches("npm:") {
        "fs/promises" | "fs-extra" | "graceful-fs" => "fs",
        "bun" => "Bun",
        "node-fetch" => "fetch",
        "fast-glob" | "globby" => "glob",
        "ioredis" => "redis.Redis",
        name => name,
    };
    symbol(language, Cow::Owned(name.to_owned()))
}

fn python(name: &str) -> Option<Action> {
    Some(match name {
        "os.chdir" => File(F::Chdir),
        "os.remove" | "os.unlink" => File(F::Delete),
        "shutil.rmtree" => File(F::DeleteTree),
        "os.rename" | "os.renames" | "os.replace" | "shutil.move" => File(F::Move),
        "shutil.copy" | "shutil.copy2" | "shutil.copyfile" | "shutil.copytree" => File(F::Copy),
        "open" | "io.open" | "codecs.open" | "gzip.open" | "aiofiles.open" => File(F::Open),
        "os.truncate" => File(F::Truncate),
        "fileinput.input" | "fileinput.FileInput" => File(F::Edit),
        "pathlib.Path" | "pathlib.PosixPath" | "pathlib.PurePath" | "Path" => Path(P::Object),
        "os.path.join" => Path(P::Resolve),
        "os.path.expanduser" => Path(P::ExpandHome),
        "os.path.expandvars" => Path(P::ExpandVariables),
        "os.path.dirname" => Path(P::Folder),
        "os.path.basename" => Path(P::Name),
        "pathlib.Path.home" | "Path.home" => Path(P::Home),
        "pathlib.Path.cwd" | "Path.cwd" | "os.getcwd" => Path(P::Cwd),
        "tempfile.gettempdir" => Path(P::TempRoot),
        "tempfile.mkdtemp" | "tempfile.mktemp" | "tempfile.TemporaryDirectory" => Path(P::Temp),
        "tempfile.NamedTemporaryFile" | "tempfile.mkstemp" => Path(P::Temp),
        "glob.glob" | "glob.iglob" => Path(P::Glob),
        "os.listdir" => Path(P::Names),
        "os.scandir" => Path(P::Entries),
        "os.walk" => Path(P::Walk),
        "print" | "pprint.pprint" | "pprint.pp" | "rich.print" | "sys.exit" => Action::Print,
        "sys.stdout.write" | "sys.stdout.writelines" | "sys.stdout.buffer.write" | "sys.stderr.write" => Action::Print,
        "list" | "tuple" | "set" | "sorted" | "reversed" | "iter" => Action::Collect,
        "str" | "os.fspath" | "os.path.abspath" | "os.path.realpath" | "os.path.normpath" | "shlex.quote"
        | "textwrap.dedent" | "contextlib.closing" | "sqlalchemy.text" | "psycopg2.sql.SQL" | "compile" => Action::Same,
        "dict" | "repr" | "next" | "json.dumps" | "base64.b64encode" | "base64.b64decode" | "pprint.pformat"
        | "csv.reader" => Action::Convert,
        "json.load" | "json.loads" | "yaml.safe_load" | "yaml.load" | "tomllib.load" | "tomllib.loads"
        | "toml.load" => Action::Parse,
        "json.dump" | "yaml.dump" | "yaml.safe_dump" | "shutil.copyfileobj" => Action::Dump,
        "enumerate" => Action::Enumerate,
        "map" => Action::Map,
        "os.getenv" => Action::Getenv,
        "dotenv.dotenv_values" => Action::ReadSettings,
        "__import__" | "importlib.import_module" => Action::Import,
        "os.system"
        | "os.popen"
        | "subprocess.run"
        | "subprocess.call"
        | "subprocess.check_call"
        | "subprocess.check_output"
        | "subprocess.Popen"
        | "subprocess.getoutput"
        | "subprocess.getstatusoutput"
        | "asyncio.create_subprocess_shell" => Action::Command,
        "asyncio.create_subprocess_exec" => Action::Spawn,
        "shlex.split" => Action::Split,
        "exec" | "eval" => Action::Eval,
        "urllib.request.urlopen"
        | "urllib.request.Request"
        | "urllib2.urlopen"
        | "requests.get"
        | "requests.request"
        | "httpx.get"
        | "httpx.request" => Action::Fetch,
        "requests.delete" | "httpx.delete" => Action::HttpDelete,
        "boto3.client" => Action::Client("aws"),
        "redis.Redis" | "redis.StrictRedis" | "redis.from_url" | "redis.Redis.from_url" => Action::Client("redis-cli"),
        "pymongo.MongoClient" => Action::Client("mongosh"),
        "duckdb.connect" | "sqlite3.connect" => Action::Database,
        "fnmatch.fnmatch" => Action::MatchName,
        "re.search" | "re.match" | "re.findall" => Action::Search,
        _ => return None,
    })
}

/// Without `Sync`.
fn javascript(name: &str) -> Option<Action> {
    Some(match name {
        "process.chdir" | "Deno.chdir" => File(F::Chdir),
        "fs.rm" | "fs.unlink" | "Deno.remove" => File(F::Delete),
        "fs.remove" | "rimraf" | "rimraf.sync" | "rimraf.rimraf" => File(F::DeleteTree),
        "fs.rmdir" => File(F::DeleteFolder),
        "fs.emptyDir" => File(F::Empty),
        "fs.rename" | "fs.move" | "Deno.rename" => File(F::Move),
        "fs.copyFile" | "fs.cp" | "fs.copy" | "Deno.copyFile" => File(F::Copy),
        "fs.open" => File(F::Open),
        "fs.createWriteStream" => File(F::OpenForWriting),
        "fs.readFile" | "fs.createReadStream" | "fs.readJson" | "Deno.readTextFile" | "Deno.readFile" => File(F::Read),
        "fs.writeFile" | "fs.outputFile" | "fs.writeJson" | "Deno.writeTextFile" | "Deno.writeFile" | "Bun.write" => {
            File(F::Write)
        }
        "fs.appendFile" => File(F::Append),
        "fs.truncate" | "Deno.truncate" => File(F::Truncate),
        "Bun.file" => Path(P::Object),
        "path.join" => Path(P::Join),
        "path.resolve" => Path(P::Resolve),
        "path.dirname" => Path(P::Folder),
        "path.basename" => Path(P::Name),
        "os.homedir" => Path(P::Home),
        "process.cwd" | "Deno.cwd" => Path(P::Cwd),
        "os.tmpdir" => Path(P::TempRoot),
        "fs.mkdtemp" | "Deno.makeTempDir" | "Deno.makeTempFile" => Path(P::Temp),
        "fs.glob" | "glob" | "glob.sync" | "glob.glob" => Path(P::Glob),
        "fs.readdir" | "Deno.readDir" => Path(P::Names),
        "console.log"
        | "console.info"
        | "console.error"
        | "console.warn"
        | "console.debug"
        | "console.dir"
        | "console.table"
        | "process.stdout.write"
        | "process.stderr.write" => Action::Print,
        "Array.from" | "Set" | "Map" => Action::Collect,
        "String" | "String.raw" | "Promise.all" | "Promise.resolve" | "Buffer.from" | "util.promisify"
        | "path.normalize" | "fs.realpath" => Action::Same,
        "JSON.parse" | "JSON.stringify" | "Object.fromEntries" | "Object.assign" | "util.inspect" | "btoa" | "atob" => {
            Action::Convert
        }
        "Object.entries" => Action::Method("items"),
        "Object.values" => Action::Method("values"),
        "fs.write" => Action::Method("write"),
        "path.extname" => Action::Method("extname"),
        "dotenv.config" | "dotenv.parse" => Action::ReadSettings,
        "require" | "import" => Action::Import,
        "child_process.exec" | "$" | "Bun.$" | "zx.$" | "execa.$" | "execa.execaCommand" | "shelljs.exec" => {
            Action::Command
        }
        "child_process.spawn" | "child_process.execFile" | "Bun.spawn" | "Deno.Command" | "execa" | "execa.execa" => {
            Action::Spawn
        }
        "eval" | "Function" | "vm.runInThisContext" | "vm.runInNewContext" | "vm.Script" => Action::Eval,
        "fetch" | "axios" | "axios.get" | "axios.request" | "https.get" | "http.get" | "https.request" => Action::Fetch,
        "axios.delete" => Action::HttpDelete,
        "redis.createClient" | "redis.Redis" => Action::Client("redis-cli"),
        "mongodb.MongoClient" | "mongodb.MongoClient.connect" => Action::Client("mongosh"),
        "bun:sqlite.Database" | "better-sqlite3" | "sqlite.Database" => Action::Database,
        _ => return None,
    })
}

fn ruby(name: &str) -> Option<Action> {
    Some(match name {
        "Dir.chdir" | "FileUtils.cd" => File(F::Chdir),
        "File.delete" | "File.unlink" | "FileUtils.rm" | "FileUtils.rm_f" | "FileUtils.remove_file" => File(F::Delete),
        "FileUtils.rm_rf"
        | "FileUtils.rm_r"
        | "FileUtils.rmtree"
        | "FileUtils.remove_dir"
        | "FileUtils.remove_entry"
        | "FileUtils.remove_entry_secure" => File(F::DeleteTree),
        "File.rename" | "FileUtils.mv" | "FileUtils.move" => File(F::Move),
        "FileUtils.cp" | "FileUtils.cp_r" | "FileUtils.copy" => File(F::Copy),
        "File.open" | "File.new" => File(F::Open),
        "File.read" | "File.readlines" | "File.foreach" | "IO.read" | "YAML.load_file" => File(F::Read),
        "File.write" | "IO.write" => File(F::Write),
        "File.truncate" => File(F::Truncate),
        "Pathname" | "Pathname.new" => Path(P::Object),
        "File.join" => Path(P::Join),
        "File.expand_path" => Path(P::ExpandHome),
        "Dir.mktmpdir" => Path(P::Temp),
        "Dir.glob" => Path(P::Glob),
        "puts" | "print" | "p" | "pp" => Action::Print,
        "JSON.parse" | "JSON.pretty_generate" => Action::Convert,
        "system" | "exec" | "spawn" | "IO.popen" => Action::Command,
        "eval" => Action::Eval,
        "URI.open" | "Net.HTTP.get" => Action::Fetch,
        _ => return None,
    })
}

fn perl_or_php(name: &str) -> Option<Action> {
    Some(match name.strip_prefix("File.Path.").unwrap_or(name) {
        "chdir" => File(F::Chdir),
        "unlink" => File(F::Delete),
        "rmtree" | "remove_tree" => File(F::DeleteTree),
        "rename" | "move" => File(F::Move),
        "copy" => File(F::Copy),
        "open" => File(F::OpenHandle),
        "fopen" => File(F::Open),
        "file_get_contents" | "file" => File(F::Read),
        "readfile" => File(F::Show),
        "file_put_contents" => File(F::Write),
        "truncate" => File(F::Truncate),
        "glob" => Path(P::Glob),
        "getcwd" => Path(P::Cwd),
        "sys_get_temp_dir" => Path(P::TempRoot),
        "print" | "say" | "echo" | "printf" | "print_r" | "var_dump" => Action::Print,
        "json_decode" | "json_encode" | "trim" => Action::Convert,
        "array_map" => Action::Map,
        "getenv" => Action::Getenv,
        "system" | "exec" | "shell_exec" | "passthru" => Action::Command,
        "eval" => Action::Eval,
        _ => return None,
    })
}
