//! Commands that run inside a container. What the container tools do themselves is in the catalogue.

use std::path::{Path, PathBuf};

use super::{shells, start};
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::state::Machine;
use crate::value::{Field, Stream};

const GLOBAL: &str =
    "-H --host -c --context --config -f --file -p --project-name --profile --env-file --project-directory";
const VALUED: &str = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net \
                      --entrypoint --platform -m --memory --cpus -l --label --add-host --link -h --hostname --index \
                      --restart --pull --gpus --cap-add --device --security-opt --tmpfs --volumes-from --shm-size";

pub fn docker(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let mut global = Options::leading(args, GLOBAL);
    let composed = program.ends_with("compose") || global.verb().0 == "compose";
    if listed("compose container", global.verb().0) {
        global = Options::leading(global.verb().1, GLOBAL);
    }
    let (verb, rest) = global.verb();
    let options = Options::leading(rest, VALUED);
    let (container, command) = options.verb();
    let command: Vec<Field> = options.value("--entrypoint").into_iter().chain(command).cloned().collect();
    let machine = match verb {
        "run" if !composed => Machine::Container(mounts(sh, &options).into()),
        "exec" | "run" => Machine::Remote(container.into()),
        _ => return super::unknown(sh, &[]),
    };
    let cwd = options.value("-w --workdir").map_or("/app", |dir| dir);
    if !command.is_empty() {
        run_inside(sh, machine, cwd, &command);
    }
    Stream::unknown()
}

/// Each writable bind mount: its path inside, and its local folder.
fn mounts(sh: &Shell<'_, '_>, options: &Options) -> Vec<(PathBuf, PathBuf)> {
    let mount = |spec: &Field| {
        let (outside, inside) = spec.known()?.split_once(':')?;
        let (inside, mode) = inside.split_once(':').unwrap_or((inside, ""));
        let bound = outside.starts_with(['/', '.']) && !mode.contains("ro");
        Some((inside.into(), sh.path(&outside.into()).filter(|_| bound)?))
    };
    options.values("-v --volume").filter_map(mount).collect()
}

pub fn kubectl(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-n --namespace -c --container --context --kubeconfig --image");
    let (verb, rest) = options.verb();
    if let Some((pod, command)) = rest.split_first().filter(|_| listed("exec rsh run", verb)) {
        let machine =
            if verb == "run" { Machine::Container([].into()) } else { Machine::Remote(pod.text.as_str().into()) };
        run_inside(sh, machine, "/app", command);
    }
    Stream::unknown()
}

fn run_inside(sh: &mut Shell<'_, '_>, machine: Machine, cwd: &str, command: &[Field]) {
    shells::on_machine(sh, machine, Path::new(cwd), |sh| start(sh, command));
}
