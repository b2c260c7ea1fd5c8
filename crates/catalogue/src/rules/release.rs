//! Putting software in front of its users.

use bearing_model::{Rule, Verdict};

pub static PUBLISH: Rule = Rule {
    id: "release.publish",
    verdict: Verdict::Ask,
    harm: "publish a release that others can install",
    safer: "Build it or do a dry run, and let the owner publish",
    stops: "npm publish\ndocker push registry.example.test/shop:1\ngh release create v1.1.0",
    passes: "npm publish --dry-run\nnpm pack",
};

pub static WITHDRAW: Rule = Rule {
    id: "release.withdraw",
    verdict: Verdict::Ask,
    harm: "withdraw or relabel a published release",
    safer: "Tell the owner which version is at fault",
    stops: "npm unpublish shop@1.0.0\ncargo yank --version 1.0.0",
    passes: "npm dist-tag ls shop",
};

pub static DEPLOY: Rule = Rule {
    id: "release.deploy",
    verdict: Verdict::Ask,
    harm: "change what runs in a live environment",
    safer: "Build and test here, and let the owner deploy",
    stops: "fly deploy\nvercel --prod\nnpx wrangler deploy",
    passes: "fly status\nvercel build\nnpx wrangler deploy --dry-run",
};
