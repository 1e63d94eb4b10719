// Hides secrets that turn up in a command's output by accident.
import { childOf } from "../common/paths.ts";
import type { Workspace } from "../model/workspace.ts";
import { maskFor } from "../secrets/masks.ts";
import { isDotenv } from "../secrets/paths.ts";
import { findSecrets, replaceSecrets, type SecretValue } from "../secrets/values.ts";
import { isSecretName } from "../secrets/variables.ts";
import { looksReal } from "./seen-secrets.ts";

const LARGEST_DOTENV = 65_536;

/** The secrets that the project's programs are given, which they may print with no name beside them. */
function configuredSecrets(workspace: Workspace): SecretValue[] {
  const { project, env } = workspace;
  const files = workspace.list(project).filter(({ name }) => name.includes("env") && isDotenv(name));
  const settings = [
    ...files.map(({ name }) => workspace.readText(childOf(project, name), LARGEST_DOTENV) ?? ""),
    ...Object.entries(env).flatMap(([name, value]) =>
      /KEY|TOKEN|SECRET|PASS|_URL/.test(name) && isSecretName(name, value) ? `${name}=${value}` : [],
    ),
  ];
  return settings.length === 0 ? [] : findSecrets(settings.join("\n")).filter(looksReal);
}

function occurrences(text: string, secret: SecretValue): SecretValue[] {
  const found: SecretValue[] = [];
  for (
    let index = text.indexOf(secret.value);
    index >= 0;
    index = text.indexOf(secret.value, index + secret.value.length)
  )
    found.push({ ...secret, index });
  return found;
}

/** Gives a function that masks one text, and lists in `masked` what it has hidden. `typed` is already known to the model. */
export function masker(workspace: Workspace, typed: string, masked: SecretValue[]): (text: string) => string {
  let configured: readonly SecretValue[] | undefined;
  return (text) => {
    // Every real secret has a digit beside a letter, or is a private key.
    if (!/\d[a-z]|[a-z]\d|PRIVATE KEY/i.test(text)) return text;
    configured ??= configuredSecrets(workspace);
    const secrets = [
      ...findSecrets(text).filter(looksReal),
      ...configured.flatMap((secret) => occurrences(text, secret)),
    ].filter(({ value }) => !typed.includes(value));
    for (const secret of secrets) masked.push(secret);
    return replaceSecrets(
      text,
      secrets.sort((a, b) => a.index - b.index),
      ({ label }) => maskFor(label),
    );
  };
}
