// Password managers and secret stores: what they print is a credential, and what they delete is often the only copy.
import { writeFile } from "../../files.ts";
import { type Cli, HARMLESS } from "./define.ts";

const SECRETS = { subject: "storage", instead: "Leave changes to stored secrets to the user." } as const;
const DELETES = "Runs {command}, which deletes {|stored secrets}.";
const A_SECRET = "a stored secret";

export const CREDENTIAL_STORES: readonly Cli[] = [
  {
    ...SECRETS,
    names: "vault bao",
    options: "-address= -namespace= -mount= -field= -format= -output-curl-string -output-policy -no-print -accessor",
    singleDash: true,
    dryRun: "-output-curl-string -output-policy",
    commands: {
      "kv get": { prints: "the Vault secret {1}" },
      read: { unless: "sys/*|*/role/*|*/roles/*|*/config", prints: "the Vault secret {1}" },
      "print|token token|create": { prints: "a Vault token" },
      login: { unless: "-no-print", prints: "a Vault token" },
      "token lookup": { unless: "-accessor -field=policies|ttl|expire_time", prints: "a Vault token" },
      unwrap: { prints: "a wrapped Vault secret" },
      "operator init": { unless: "-status", prints: "the vault's unseal keys and root token" },
      "operator raft snapshot restore": "Replaces everything in the vault with {}.",
      "operator raft remove-peer": "Removes {} from the vault's cluster.",
      "audit|plugin|namespace disable|deregister|lock": "Runs {command}, which stops whatever depends on {|it}.",
      "kv|policy|namespace? metadata? delete|destroy": DELETES,
      "secrets|auth disable": "Disables {} and deletes everything stored under it.",
      "lease|token revoke": { when: "-prefix -mode=path", does: "Revokes every credential under {}." },
      delete: DELETES,
      "operator seal": "Seals the vault, which locks out everything that uses it.",
    },
    stops: [
      "vault kv get -field=password secret/db",
      "vault secrets disable kv/",
      "vault login -method=oidc",
      "vault token lookup",
      "vault namespace delete team",
      "vault audit disable file/",
      "vault operator raft snapshot restore old.snap",
    ],
    passes: [
      "vault kv list secret/",
      "vault status",
      "vault login -no-print -method=oidc",
      "vault operator init -status",
      "vault kv get -output-policy secret/db",
    ],
  },
  {
    ...SECRETS,
    names: "op",
    options: "--account= --vault= -o|--out-file= -i|--in-file= --fields= --format=",
    commands: {
      "read|inject": [
        {
          when: "--out-file",
          run: ({ context, options }) =>
            writeFile(
              context,
              options.value("-o") ?? "",
              "replace",
              context.placeholders.from([{ kind: "credential", name: A_SECRET }]),
            ),
        },
        { prints: "a secret from 1Password" },
      ],
      "item get": { when: "--reveal --otp --format=json", prints: "a secret from 1Password" },
      "document get": { unless: "--out-file", prints: "a document from 1Password" },
      "item|vault|document|user delete|remove|rm": DELETES,
    },
    stops: ["op read op://dev/db/password", "op item delete db"],
    passes: ["op item list", "DB_PASSWORD=$(op read op://dev/db/password) npm test"],
  },
  {
    ...SECRETS,
    names: "security",
    options: "-s= -a= -l=",
    commands: {
      "find-generic-password|find-internet-password": { when: "-w -g", prints: "a password from the keychain" },
      "dump-keychain": { when: "-d", prints: "every password in the keychain" },
      export: { unless: "-o", prints: "keys from the keychain" },
      "delete-*": "Runs {command}, which deletes {-s|an item} from the keychain.",
    },
    stops: ["security find-generic-password -s npm -w", "security delete-keychain login.keychain"],
    passes: ["security find-identity -v -p codesigning", "security find-generic-password -s npm"],
  },
  {
    ...SECRETS,
    names: "pass gopass",
    commands: {
      "rm|remove|delete": DELETES,
      "ls|list|find|search|init|insert|add|edit|git|mv|rename|cp|copy|version|sync": {},
      "*": { unless: "-c --clip", prints: "a password from the password store" },
    },
    stops: ["pass show work/db", "pass work/db", "pass rm -r work"],
    passes: ["pass ls", "pass -c work/db"],
  },
  {
    ...SECRETS,
    names: "bw bws rbw lpass secret-tool keyring keepassxc-cli chamber",
    packages: { pypi: "keyring" },
    commands: {
      "secret|project? delete|rm|remove|clear|del": DELETES,
      "secret? get|show|lookup|read|export|env": { unless: "username|template", prints: A_SECRET },
      "list items": { prints: "stored passwords" },
      "secret list": { prints: "stored secrets" },
    },
    stops: ["bw get password db", "secret-tool lookup service db", "keyring get db app"],
    passes: ["bw status"],
  },
  {
    ...SECRETS,
    names: "doppler infisical",
    options: "-p|--project= -c|--config= --env=",
    commands: {
      "secrets|projects|configs|environments delete": DELETES,
      "secrets set|upload|folders|notes": {},
      "secrets download": { when: "--no-file", prints: "the project's secrets" },
      "secrets|export": { unless: "--only-names download", prints: "the project's secrets" },
    },
    stops: ["doppler secrets", "infisical export"],
    passes: ["doppler secrets --only-names", "doppler secrets set A=1"],
  },
  {
    ...SECRETS,
    names: "sops ansible-vault",
    options: "-d|--decrypt -i|--in-place --output=",
    commands: {
      view: { prints: "the decrypted {1}" },
      "": {
        when: "--decrypt decrypt",
        unless: (call) => call.options.has("-i", "--output") || call.name !== "sops",
        prints: "a decrypted secrets file",
      },
    },
    stops: ["sops -d secrets.enc.yaml", "ansible-vault view vault.yml"],
    passes: ["sops -e -i config.yaml"],
  },
  {
    ...SECRETS,
    names: "aws-vault",
    commands: { export: { prints: "the AWS credentials" }, "remove|rm": DELETES },
    stops: ["aws-vault export prod"],
    passes: ["aws-vault list"],
  },
  {
    ...SECRETS,
    names:
      "docker-credential-desktop docker-credential-osxkeychain docker-credential-pass git-credential-osxkeychain git-credential-manager",
    commands: { get: { prints: "a stored login" } },
    stops: ["echo registry.example.com | docker-credential-desktop get"],
    passes: ["docker-credential-desktop list"],
  },
  {
    ...SECRETS,
    names: "certbot",
    packages: { pypi: "certbot" },
    dryRun: "--dry-run",
    commands: { "delete|revoke|unregister": "Runs {command}, after which the site's certificate no longer works." },
    stops: ["certbot delete --cert-name example.com"],
    passes: ["certbot renew"],
  },
  {
    ...SECRETS,
    names: "gpg gpg2 keytool",
    singleDash: true,
    commands: {
      "": [
        {
          when: "--delete-secret-key --delete-secret-keys --delete-secret-and-public-key --delete-secret-and-public-keys -delete",
          does: "Deletes a key from its store, and a private key cannot be made again.",
        },
        HARMLESS,
      ],
    },
    stops: ["gpg --batch --delete-secret-keys ABCD", "keytool -delete -alias upload -keystore release.jks"],
    passes: ["gpg --list-secret-keys", "keytool -list -keystore release.jks"],
  },
];
