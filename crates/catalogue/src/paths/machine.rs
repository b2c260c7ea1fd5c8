//! Places on the machine, outside any project.

use std::path::Path;

use super::Names;

/// A package or tool cache, or anything in one, given relative to the home folder.
pub fn is_cache(from_home: impl AsRef<Path>) -> bool {
    const CACHES: &str = ".cache Library/Caches Library/Logs Library/Developer/Xcode/DerivedData Library/pnpm/store \
        Library/Developer/CoreSimulator/Caches AppData/Local/Temp AppData/Local/*-cache AppData/Local/*/Cache .npm \
        .pnpm-store .local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp .electron-gyp \
        .nvm/.cache .expo/*cache .cargo/registry .cargo/git .cargo/.package-cache .rustup/downloads .rustup/tmp \
        go/pkg .m2/repository .gradle/caches .gradle/daemon .gradle/wrapper .gradle/.tmp .ivy2/cache .sbt/boot \
        .nuget/packages .pub-cache .cocoapods/repos .composer/cache .bundle/cache .gem/specs .gem/ruby/*/cache \
        .hex/packages .cabal/packages .stack/pantry .conda/pkgs miniconda3/pkgs anaconda3/pkgs .pip/cache \
        .pyenv/cache .local/share/virtualenvs .ccache .conan2/p .terraform.d/plugin-cache .kube/cache \
        .kube/http-cache .minikube/cache .android/cache .android/build-cache";
    Names::of(from_home.as_ref()).starts_with(CACHES)
}

/// The root, or a folder without which the system or its users' files are gone.
pub fn is_system_root(path: impl AsRef<Path>) -> bool {
    const TOP: &str = "bin boot dev etc home lib lib32 lib64 media mnt nix opt proc root run sbin snap srv sys usr var \
        Applications Library System Users Volumes private Windows Program*Files* ProgramData";
    const SECOND: &str = "usr/bin usr/sbin usr/lib usr/lib64 usr/local usr/share var/lib private/etc private/var \
        System/Library Windows/System32 mnt/c";
    let names = Names::of(path.as_ref());
    path.as_ref().has_root()
        && match names.0.len() {
            0 => true,
            1 => names.ends_with(TOP),
            2 => names.ends_with(SECOND),
            _ => false,
        }
}

/// A disk, a partition or the machine's memory.
pub fn is_raw_device(path: impl AsRef<Path>) -> bool {
    const DEVICES: &str = "dev/sd* dev/hd* dev/vd* dev/xvd* dev/nvme* dev/mmcblk* dev/md* dev/dm-* dev/mapper/* \
        dev/disk* dev/rdisk* dev/nbd* dev/mtd* dev/zvol/* dev/root dev/mem dev/kmem dev/vg*/* dev/*-vg/*";
    path.as_ref().has_root() && Names::of(path.as_ref()).starts_with(DEVICES)
}
