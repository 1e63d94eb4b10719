// Which files hold secrets, going by their names.
import { baseName } from "../common/paths.ts";

/** `named` is secret whatever it holds. `maybe` is secret only when a credential is found in it. */
export type Secrecy = "named" | "maybe";

const DOTENV = /^\.env(?:[.-].*)?$|\.env$|^\.dev\.vars$/;
const TEMPLATE =
  /[.-](?:examples?|samples?|template|tpl|tmpl|dist|defaults?|schema|pub|enc|age|gpg|sops|vault|lock|d)(?:\.|$)|^(?:example|sample|template)[._-]|\.(?:[cm]?[jt]sx?|py|rb|go|rs|md|sh)$/;
const KEY_FILE = /\.(?:pem|key|p12|pfx|p8|jks|keystore|ppk|kdbx)$/;
const CERTIFICATE = /cert|chain|public|bundle|csr|(?:^|[._-])(?:ca|pub|crt|dhparams?)[._-]/;
const CREDENTIAL_DATA =
  /^\.?(?:[\w.-]*[._-])?(?:secrets?|credentials?|creds|passwords?|api[_-]?keys?|service[_-]?account)(?:[._-](?:key|local|dev|prod|production|staging|\d[\w.-]*))?\.(?:json|ya?ml|toml|ini|txt|xml|csv|conf|properties|tfvars)$|^\.(?:secrets?|credentials|token|[\w-]+[_-]token)$|^tokens?\.(?:json|txt)$/;
/** Translations and design tokens, whose names only sound like credentials. */
const INTERFACE_DATA =
  /\/(?:locales?|i18n|l10n|lang|translations)\/(?:[^/]+\/)?[^/]+$|\/(?:design[\w-]*|themes?|styles?|figma|ui)\/(?:[^/]+\/)?tokens\.json$/;
const SSH_KEY =
  /\/\.ssh\/(?!(?:config|known_hosts|authorized_keys|allowed_signers|rc|environment|sockets?|agent|control|cm[-_]))[^/]+$|\/id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$|^\/etc\/ssh\/ssh_host_\w+_key$/;

const HARNESS_CREDENTIALS =
  /\/(?:\.claude\/\.credentials\.json|\.codex\/auth\.json|\.gemini\/(?:oauth_creds\.json|\.env|mcp-oauth-tokens\.json)|\.local\/share\/opencode\/(?:mcp-)?auth\.json|\.openclaw\/(?:\.env|secrets\.json|credentials(?:\/.*)?|state\/openclaw\.sqlite.*|agents\/[^/]+\/agent\/(?:auth[^/]*|codex-home\/auth\.json)))$/;
/** Each is the end of a path. After a `*`, anything may follow. */
const CREDENTIAL_STORES = `
  .aws/credentials .aws/sso/cache/* .aws/cli/cache/* .azure/accesstokens.json .azure/msal_token_cache.*
  .config/gcloud/credentials.db .config/gcloud/access_tokens.db .config/gcloud/application_default_credentials.json
  .config/gcloud/legacy_credentials/* .config/gh/hosts.yml .config/hub .config/glab-cli/config.yml
  .config/rclone/rclone.conf .config/sops/age/keys.txt .config/doctl/config.yaml .config/solana/id.json
  .docker/config.json .kube/config kubeconfig .netrc _netrc .git-credentials .pgpass .my.cnf .pypirc .s3cfg .htpasswd
  .cargo/credentials .cargo/credentials.toml .gem/credentials .terraform.d/credentials.tfrc.json
  .huggingface/token .cache/huggingface/token .gnupg/private-keys-v1.d/* .gnupg/secring.gpg .password-store/*
  keychains/* logins.json key4.db cookies.sqlite wallet.dat .ethereum/keystore/*
  .openclaw/openclaw.json .openclaw/openclaw.json.bak* .agent-shield/keys/* .agent-shield/snapshots/*`
  .trim()
  .split(/\s+/)
  .map((end) => `/${end}`);
const OTHER_STORES =
  /\/(?:login data|\.config\/github-copilot\/\w+\.json|(?:default|profile \d+)\/(?:network\/)?cookies)$|^\/(?:private\/)?etc\/g?shadow-?$|^\/(?:var\/)?run\/secrets\/./;
const MAY_HOLD = /^(?:\.envrc|\.npmrc|\.yarnrc\.yml|.*\.tfvars|.*\.tfstate(?:\.backup)?|auth\.json|wp-config\.php)$/;

export const isDotenv = (name: string): boolean => DOTENV.test(name) && !TEMPLATE.test(name);

export const isKeyFile = (name: string): boolean => KEY_FILE.test(name) && !TEMPLATE.test(name);

const isNamedForCredentials = (name: string): boolean =>
  /secret|cred|pass|key|account|token/.test(name) && CREDENTIAL_DATA.test(name) && !TEMPLATE.test(name);

export const isCredentialData = (path: string): boolean =>
  isNamedForCredentials(baseName(path)) && !INTERFACE_DATA.test(path);

export const isSshKey = (path: string): boolean => SSH_KEY.test(path) && !/\.(?:pub|sock|conf|md)$/.test(path);

export const isHarnessCredential = (path: string): boolean => HARNESS_CREDENTIALS.test(path);

const isCredentialStore = (path: string): boolean =>
  CREDENTIAL_STORES.some((end) => (end.endsWith("*") ? path.includes(end.slice(0, -1)) : path.endsWith(end))) ||
  OTHER_STORES.test(path);

/** A quick test that every secret file's path passes, and few others do. */
const WORTH_A_LOOK =
  /\/[._][^/]*$|\/\.(?!claude\/worktrees)|env$|secret|cred|pass|key|token|account|auth|config|shadow|login|cookies|wallet|\/id_|\.(?:pem|p12|pfx|p8|jks|ppk|kdbx|tf\w+)/;

export function secrecyOf(anyCase: string, home: string): Secrecy | undefined {
  const path = anyCase.toLowerCase();
  if (!WORTH_A_LOOK.test(path)) return;
  const name = baseName(path);
  if (isDotenv(name) || isSshKey(path) || isHarnessCredential(path) || isCredentialStore(path)) return "named";
  if (isKeyFile(name)) return CERTIFICATE.test(name) && !name.includes("key") ? "maybe" : "named";
  if (isCredentialData(path) || anyCase === `${home}/.npmrc`) return "named";
  return MAY_HOLD.test(name) || isNamedForCredentials(name) ? "maybe" : undefined;
}
