//! Files that exist to hold secrets.

use std::path::Path;

use super::Names;
use crate::words::{self, among};

const DOTENV: &str = ".env .env.* .env-* .env_* .env~ *.env .envrc .envrc.* .dev.vars .dev.vars.* .flaskenv";

const KEYS: &str = "id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ed25519 *_ecdsa ssh_host_*_key *.key *.p12 *.pfx \
    *.p8 *.ppk *.jks *.keystore *.kdbx *.keytab *.keychain *.keychain-db secring.gpg *private*.asc *secret*.asc \
    deploy_key sops/age/keys.txt";

const CREDENTIALS: &str = ".netrc _netrc .pgpass pgpass.conf .my.cnf .mylogin.cnf .git-credentials git/credentials \
    .pypirc .htpasswd .vault-token .vault_pass* .vault-pass* .s3cfg .boto .dockercfg .terraformrc .sentryclirc \
    .databrickscfg .authinfo .secrets .secret .aws/credentials .aws/sso/cache/* .aws/cli/cache/* .azure/*token* \
    .azure/service_principal* gcloud/credentials.db gcloud/access_tokens.db gcloud/legacy_credentials/*/* \
    application_default_credentials.json .kube/config kubeconfig kubeconfig.y*ml *.kubeconfig k3s/k3s.yaml \
    kubernetes/admin.conf .docker/config.json containers/auth.json gh/hosts.yml glab-cli/config.yml .config/hub \
    .cargo/credentials* .gem/credentials gem/credentials .composer/auth.json composer/auth.json pypoetry/auth.toml \
    .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties credentials.tfrc.json rclone.conf \
    doctl/config.yaml hcloud/cli.toml .fly/config.yml com.vercel.cli/auth.json netlify/config.json \
    .railway/config.json .wrangler/config/*.toml configstore/firebase-tools.json .supabase/access-token \
    stripe/config.toml huggingface/token huggingface/stored_tokens .kaggle/kaggle.json .codex/auth.json \
    .credentials.json oauth_creds.json opencode/auth.json .grok/auth.json .pi/agent/auth.json \
    github-copilot/hosts.json github-copilot/apps.json credentials.json client_secret*.json service-account*.json \
    service_account*.json serviceaccount*.json *-service-account.json *firebase-adminsdk*.json *-sa-key.json \
    sa-key.json gcp-key.json *accessKeys.csv secrets.json secrets.y*ml secrets.toml .secrets.toml secret*.tfvars \
    *.secret.tfvars *.tfstate *.tfstate.backup *.tfstate.*.backup proc/*/environ proc/*/task/*/environ etc/shadow \
    etc/gshadow run/secrets/* serviceaccount/token";

/// Dotenv files, private keys, credential stores and state that holds passwords. Templates and public keys are not.
pub fn is_secret_file(path: impl AsRef<Path>) -> bool {
    let names = Names::of(path.as_ref());
    let is_secret = names.ends_with(DOTENV)
        || names.ends_with(KEYS)
        || names.ends_with(CREDENTIALS)
        || is_private_pem(&names)
        || is_personal(&names)
        || (names.ends_with(".ssh/* .secrets/* private-keys-v1.d/*")
            && !names.ends_with("config* known_hosts* authorized_keys* allowed_signers rc *.sock"));
    is_secret && !is_harmless_twin(&names)
}

/// A folder whose files are mostly secrets.
pub fn is_secret_dir(path: impl AsRef<Path>) -> bool {
    const FOLDERS: &str = ".ssh .aws .azure .kube .gnupg .docker .secrets .password-store .config/gcloud .config/gh \
        .config/op .config/rclone .config/doctl .oci .terraform.d Library/Keychains share/keyrings run/secrets \
        ssl/private private-keys-v1.d";
    Names::of(path.as_ref()).ends_with(FOLDERS)
}

/// Certificates share the extension with keys.
fn is_private_pem(names: &Names) -> bool {
    const PUBLIC: &str = "*cert* *chain* *crt* *csr* *bundle* *dhparam* ca.* ca-* *-ca.* *_ca.* *rootca.* root* crl.*";
    names.ends_with("*.pem")
        && (names.ends_with("*key* *priv*") || !(names.ends_with(PUBLIC) || names.is_within("etc/ssl/certs")))
}

/// In a home folder these hold tokens. In a project they hold settings, and are committed.
fn is_personal(names: &Names) -> bool {
    names.ends_with("home/.npmrc home/*/.npmrc Users/*/.npmrc root/.npmrc ~/.npmrc")
}

fn is_harmless_twin(names: &Names) -> bool {
    const MARKS: &str = "example examples sample samples template templates tmpl tpl dist defaults schema pub public \
        publickey pubkey enc encrypted sops gpg age sealed dummy fake mock";
    const SOURCE: &str = "js mjs cjs ts py rb go rs php md html j2 jinja";
    words::split(names.file()).any(|word| among(word, MARKS)) && !names.ends_with("secring.gpg *.example.*.key")
        || among(names.extension(), SOURCE)
        || names.ends_with("process.env import.meta.env .env.vault debug.keystore templates/secrets.y*ml")
        || names.is_within("node_modules site-packages testdata fixtures __fixtures__")
}
