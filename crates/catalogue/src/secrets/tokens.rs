//! Tokens that their providers mark with a prefix.

use super::{Found, is_placeholder, is_word, run, words};

#[derive(Clone, Copy)]
enum Alphabet {
    Hex,
    Capitals,
    Alphanumeric,
    /// With `_` and `-`.
    Word,
    /// Words joined by dots.
    Dotted,
    Base64,
}

impl Alphabet {
    fn holds(self, byte: u8) -> bool {
        match self {
            Hex => byte.is_ascii_hexdigit(),
            Capitals => byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Alphanumeric => byte.is_ascii_alphanumeric(),
            Word => is_word(byte),
            Dotted => is_word(byte) || byte == b'.',
            Base64 => is_word(byte) || matches!(byte, b'+' | b'/' | b'='),
        }
    }
}

use Alphabet::{Alphanumeric, Base64, Capitals, Dotted, Hex, Word};

/// Kind, prefixes, and the alphabet and least and greatest length of what follows the prefix.
type Format = (&'static str, &'static [&'static str], Alphabet, usize, usize);

static FORMATS: &[Format] = &[
    ("GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], Alphanumeric, 36, 251),
    ("GitHub token", &["ghs_"], Dotted, 100, 2048),
    ("GitHub token", &["github_pat_"], Word, 70, 244),
    ("GitLab token", &["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-"], Dotted, 20, 320),
    ("GitLab token", &["glrtr-", "glagent-", "glsoat-", "glffct-", "glft-", "glimt-", "glwt-"], Dotted, 20, 320),
    ("GitLab token", &["GR1348941"], Word, 20, 20),
    ("AWS access key", &["AKIA", "ASIA", "ABIA", "ACCA"], Capitals, 16, 16),
    ("Bedrock key", &["ABSK"], Base64, 109, 271),
    ("Google API key", &["AIza"], Word, 35, 35),
    ("Google API key", &["AQ.Ab8RN6"], Word, 44, 44),
    ("Google OAuth secret", &["GOCSPX-"], Word, 28, 28),
    ("Google access token", &["ya29."], Dotted, 50, 2048),
    ("Anthropic key", &["sk-ant-"], Word, 40, 200),
    ("OpenAI key", &["sk-proj-", "sk-svcacct-", "sk-admin-"], Word, 40, 250),
    ("OpenRouter key", &["sk-or-v1-"], Hex, 64, 64),
    ("API key", &["sk-"], Alphanumeric, 32, 64),
    ("Groq key", &["gsk_"], Alphanumeric, 52, 52),
    ("xAI key", &["xai-"], Word, 70, 120),
    ("Cerebras key", &["csk-"], Alphanumeric, 48, 48),
    ("NVIDIA key", &["nvapi-"], Word, 60, 70),
    ("LangSmith key", &["lsv2_pt_", "lsv2_sk_"], Word, 43, 43),
    ("Pinecone key", &["pcsk_"], Word, 69, 70),
    ("Perplexity key", &["pplx-"], Alphanumeric, 48, 48),
    ("Replicate token", &["r8_"], Alphanumeric, 37, 37),
    ("Hugging Face token", &["hf_", "api_org_"], Alphanumeric, 34, 40),
    ("Stripe key", &["sk_live_", "rk_live_", "sk_prod_", "rk_prod_"], Alphanumeric, 20, 247),
    ("webhook secret", &["whsec_"], Base64, 32, 88),
    ("Square token", &["sq0atp-", "sq0csp-"], Word, 22, 60),
    ("Shopify token", &["shpat_", "shpss_", "shpca_", "shppa_"], Hex, 32, 32),
    ("Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-"], Word, 27, 250),
    ("Slack webhook", &["hooks.slack.com/services/", "hooks.slack.com/workflows/"], Base64, 40, 100),
    ("Slack webhook", &["hooks.slack.com/triggers/"], Base64, 40, 100),
    ("Slack token", &["xoxe.xoxb-", "xoxe.xoxp-"], Word, 100, 250),
    ("Discord webhook", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"], Base64, 70, 120),
    ("SendGrid key", &["SG."], Dotted, 66, 66),
    ("Brevo key", &["xkeysib-"], Word, 81, 81),
    ("npm token", &["npm_"], Alphanumeric, 36, 36),
    ("PyPI token", &["pypi-AgE"], Word, 50, 1024),
    ("RubyGems key", &["rubygems_"], Hex, 48, 48),
    ("NuGet key", &["oy2"], Alphanumeric, 43, 43),
    ("Docker Hub token", &["dckr_pat_", "dckr_oat_"], Word, 27, 64),
    ("DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], Hex, 64, 64),
    ("Heroku key", &["HRKU-"], Word, 36, 80),
    ("Netlify token", &["nfp_"], Alphanumeric, 36, 40),
    ("Cloudflare token", &["cfut_", "cfat_", "cfk_"], Alphanumeric, 40, 56),
    ("Vercel token", &["vcp_", "vci_", "vca_", "vcr_", "vck_"], Word, 24, 100),
    ("Render key", &["rnd_"], Alphanumeric, 28, 28),
    ("Neon key", &["napi_"], Alphanumeric, 64, 64),
    ("CircleCI token", &["CCIPAT_", "CCIPRJ_"], Word, 63, 63),
    ("Buildkite token", &["bkua_"], Alphanumeric, 40, 53),
    ("Fly.io token", &["fm2_", "fm1a_", "fm1r_"], Base64, 100, 2048),
    ("Fly.io token", &["fo1_"], Word, 43, 43),
    ("Supabase token", &["sbp_"], Word, 40, 40),
    ("Supabase key", &["sb_secret_"], Word, 30, 64),
    ("PlanetScale token", &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], Dotted, 32, 64),
    ("Databricks token", &["dapi"], Hex, 32, 32),
    ("Vault token", &["hvs.", "hvb.", "hvr."], Word, 24, 400),
    ("Doppler token", &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct.", "dp.scim.", "dp.audit."], Dotted, 40, 100),
    ("Pulumi token", &["pul-"], Hex, 40, 40),
    ("Tailscale key", &["tskey-"], Word, 24, 100),
    ("Grafana token", &["glsa_", "glc_"], Base64, 32, 400),
    ("Sentry token", &["sntrys_", "sntryu_"], Base64, 60, 400),
    ("Linear key", &["lin_api_"], Alphanumeric, 40, 40),
    ("Notion token", &["ntn_"], Alphanumeric, 46, 46),
    ("Figma token", &["figd_"], Word, 38, 64),
    ("Postman key", &["PMAK-"], Word, 59, 59),
    ("Atlassian token", &["ATATT3"], Base64, 100, 300),
    ("1Password token", &["ops_eyJ"], Base64, 100, 2048),
    ("age key", &["AGE-SECRET-KEY-1"], Capitals, 58, 58),
    ("Azure storage key", &["AccountKey="], Base64, 88, 88),
];

/// The start of the key that Azure documents for its storage emulator.
const EMULATOR_KEY: &str = "Eby8vdM02xNO";

pub(super) fn find(text: &str) -> impl Iterator<Item = Found> {
    let mut done = 0;
    words(text).filter_map(move |word| {
        if word.start < done {
            return None;
        }
        let (kind, length) = token_at(text.get(word.start..)?)?;
        done = word.start + length;
        Some(Found { kind, range: word.start..done })
    })
}

fn token_at(text: &str) -> Option<(&'static str, usize)> {
    // No token is shorter than this or has a space in it, which rules out nearly every word at once.
    if !text.as_bytes().get(..20)?.iter().all(|&byte| Base64.holds(byte) || byte == b'.') {
        return None;
    }
    FORMATS.iter().find_map(|&(kind, prefixes, alphabet, least, most)| {
        let rest = prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))?;
        let length = rest.bytes().take(most + 2).take_while(|&byte| alphabet.holds(byte)).count();
        let body = rest.get(..length)?.trim_end_matches('.');
        let fits = (least..=most).contains(&body.len()) && run(rest, length, |byte| byte.is_ascii_alphanumeric()) == 0;
        (fits && looks_random(body, alphabet)).then_some((kind, text.len() - rest.len() + body.len()))
    })
}

fn looks_random(body: &str, alphabet: Alphabet) -> bool {
    let variety = body.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones();
    let is_phrase = !body.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    let is_constant = !matches!(alphabet, Capitals) && body.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
    variety >= 8 && !is_phrase && !is_constant && !is_placeholder(body) && !body.starts_with(EMULATOR_KEY)
}
