use crate::trip::{PLAN, Trip, has};

const HTML: &str = "<img src=x onerror=alert(1)></style><script>alert(1)</script>";

#[test]
fn the_page_shows_the_plan_and_then_the_evidence() {
    let trip = Trip::drafted(&PLAN.replace("lib\n", "src/auth\n"));
    trip.ok("journey map");
    let page = || trip.read(trip.file("review.html"));
    has(
        page(),
        &[
            "Waiting for your approval",
            "touches auth",
            "Wave 2",
            "<path d=\"M500 60C",
            "grep done src/app.js",
            "No lineup",
        ],
    );
    trip.owner("approve");
    trip.finish("T1", "src/limit.js");
    trip.finish("T2", "src/app.js");
    has(page(), &["2 of 2 requirements proved", "What changed"]);
    trip.ranger("accept-with-findings", "- P2 src/app.js:1: Odd name. Reproduce: read it\n");
    trip.ok("journey close");
    has(
        page(),
        &[
            "2 of 2 requirements proved",
            "passed in",
            "accept-with-findings",
            "Odd name.",
            "<ins>+1</ins> <del>−1</del>",
        ],
    );
}

#[test]
fn html_stays_text_secrets_are_masked_and_nothing_is_loaded() {
    let token = ["ghp_", "R8kQ2vLm9XwT4bNc", "7YdF1hJs6PzA3eUg5KoW"].concat();
    let mut plan =
        format!("{PLAN}\n## Notes {HTML}\n\nSee {HTML} ![a](https://example.test/a.png) [b](javascript:x)\n\n{HTML}\n");
    for text in ["# Limits", "are counted.", "limiter exists.", "nothing is counted"] {
        plan = plan.replace(text, &format!("{text} {HTML} `{HTML}` {token}"));
    }
    let trip = Trip::built(
        &plan.replace("lib\n", "lib/<script>x.js\n").replace("grep done src/app.js", "grep done src/app.js # <script>"),
    );
    trip.bearing(&["journey", "decide", HTML, &token]).assert().success();
    trip.ranger("accept-with-findings", &format!("- P3 <script>.js:1: {HTML} {token} Reproduce: {HTML}\n"));
    let page = trip.read(trip.file("review.html"));
    for forbidden in ["<script", "<img", "href=\"javascript", "https://", &token] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
    assert_eq!(page.matches("</style>").count(), 1);
    assert!(page.matches("onerror=alert(1)").count() >= 12);
    assert_eq!(trip.sh(&format!("grep -rl {token} docs")), trip.plan());
}
