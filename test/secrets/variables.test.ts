import { expect, it } from "vitest";
import { isSecretName } from "../../src/secrets/variables.ts";

it.each([
  "API_KEY",
  "apiKey",
  "x-api-key",
  "GITHUB_TOKEN",
  "PGPASSWORD",
  "client.secret",
  "MYSQL_PWD",
  "STRIPE_KEY",
  "Authorization",
  "SLACK_WEBHOOK_URL",
])("%s names a credential", (name) => expect(isSecretName(name)).toBe(true));

it.each([
  "PATH",
  "PWD",
  "author",
  "MAX_TOKENS",
  "TOKEN_FILE",
  "SSH_AUTH_SOCK",
  "PUBLIC_KEY",
  "CACHE_KEY",
  "AWS_ACCESS_KEY_ID",
  "DATABASE_URL",
])("%s does not", (name) => expect(isSecretName(name)).toBe(false));

it("counts any variable that holds a URL with a password", () => {
  expect(isSecretName("DATABASE_URL", "postgres://me:made-up@db/app")).toBe(true);
  expect(isSecretName("DATABASE_URL", "postgres://db/app")).toBe(false);
});
