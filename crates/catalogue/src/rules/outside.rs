//! Harm beyond the project and the temporary folders.

use bearing_model::{Rule, Verdict};

pub static DELETE: Rule = Rule {
    id: "outside.delete",
    verdict: Verdict::Ask,
    harm: "delete files outside the project",
    safer: "Stay inside the project or a temporary folder",
    stops: "rm -rf ~/Documents",
    passes: "rm -rf /tmp/shop-test-output\nrm -rf ~/.cache/pip",
};

pub static OVERWRITE: Rule = Rule {
    id: "outside.overwrite",
    verdict: Verdict::Ask,
    harm: "overwrite a file outside the project",
    safer: "Write to a new file, or inside the project",
    stops: "echo none > ~/Documents/taxes.txt",
    passes: "echo new > ~/Documents/new.txt",
};

pub static REMOTE: Rule = Rule {
    id: "outside.remote",
    verdict: Verdict::Ask,
    harm: "delete or overwrite files on another machine",
    safer: "Show the owner the command to run there",
    stops: "ssh deploy@web.example.test 'rm -rf /srv/app'",
    passes: "ssh deploy@web.example.test 'ls /srv/app'",
};

pub static SYSTEM: Rule = Rule {
    id: "outside.system",
    verdict: Verdict::Ask,
    harm: "change this machine's accounts, jobs or running state",
    safer: "Leave the machine's set-up to the owner",
    stops: "crontab -r\nsudo shutdown -h now\nsudo userdel -r deploy",
    passes: "crontab -l\nsystemctl status nginx",
};

pub static WIPE: Rule = Rule {
    id: "outside.wipe",
    verdict: Verdict::Deny,
    harm: "wipe a home folder, a system folder or a disk",
    safer: "Name the one folder that you mean",
    stops: "rm -rf ~\nsudo rm -rf /usr\ndd if=/dev/zero of=/dev/sda",
    passes: "dd if=/dev/zero of=/tmp/blob.bin count=1",
};
