import vm from "node:vm";
import { describe, expect, it } from "vitest";
import { findSecrets, ISSUERS, redact, redactStart } from "../../src/secrets/values.ts";

const filler = (length: number) => "Zq7".repeat(length).slice(0, length);

/** Made up, and put together here so that no scanner takes this file for a leak. */
const TOKENS: Record<string, string[]> = {
  GitHub: [`ghp_${filler(36)}`, `github_pat_${filler(50)}`],
  GitLab: [`glpat-${filler(20)}`],
  Anthropic: [`sk-ant-${filler(40)}`],
  OpenRouter: [`sk-or-v1-${filler(40)}`],
  OpenAI: [`sk-proj-${filler(40)}`, `sk-${filler(40)}`],
  AWS: [`AKIA${filler(16).toUpperCase()}`, `ASIA${filler(16).toUpperCase()}`],
  Google: [`AIza${filler(35)}`, `ya29.${filler(40)}`],
  Slack: [`xoxb-${filler(20)}`, `xapp-1-${filler(20)}`],
  Stripe: [`sk_live_${filler(24)}`, `rk_test_${filler(24)}`, `whsec_${filler(30)}`],
  npm: [`npm_${filler(36)}`],
  PyPI: [`pypi-Ag${filler(60)}`],
  "Hugging Face": [`hf_${filler(34)}`],
  SendGrid: [`SG.${filler(22)}.${filler(43)}`],
  DigitalOcean: [`dop_v1_${"a1".repeat(32)}`],
  Linear: [`lin_api_${filler(40)}`],
};

describe("an issuer's token", () => {
  it.each(ISSUERS.filter(({ token }) => token))("is found and hidden for $name", ({ name }) => {
    expect(TOKENS[name]).toBeDefined();
    for (const token of TOKENS[name] ?? []) {
      for (const before of ["", "say ", "a\\n", "a%20"]) {
        expect(findSecrets(`${before}${token} b`)[0]).toMatchObject({ value: token, issuer: { name } });
        expect(redact(`${before}${token} b`)).toBe(`${before}[redacted] b`);
      }
    }
  });
});

describe("redact", () => {
  it.each([
    "API_TOKEN=Zq7Zq7 npm start",
    "PAT=Zq7Zq7",
    "JWT=Zq7Zq7",
    "CONNECTION_STRING='a=Zq7;b=Zq7'",
    "PASSWORD='$Zq7(Zq7)'",
    "PASSWORD=%Zq7,Zq7",
    "DB_PASSWORD=Zq7\\ Zq7",
    'PASSWORD="Zq7\\"Zq7 Zq7"',
    '{"nested":{"apiKey": "Zq7 Zq7"}}',
    'curl -d "{\\"password\\":\\"Zq7 Zq7\\"}" example.com',
    "env['SECRET'] = 'Zq7'",
    'tool --password "Zq7 Zq7"',
    "tool --access-token Zq7Zq7",
    "curl -u me:Zq7 example.com",
    "curl -H 'Authorization: Bearer Zq7Zq7Zq7' example.com",
    "curl -H 'Authorization: ApiKey Zq7' example.com",
    "curl -H 'Cookie: a=Zq7; b=Zq7' example.com",
    "curl -H 'X-Api-Key: Zq7' example.com",
    "curl 'https://example.com/a?sig=Zq7&key=Zq7&access_token=Zq7'",
    "curl https://hooks.slack.com/services/T0/B0/Zq7",
    "psql postgres://me:Zq7@Zq7/Zq7@db.example.com/app",
    `git clone https://${filler(40)}@example.com/a.git`,
    "mysql -uroot -p'Zq7 Zq7' app",
    "redis-cli -h db -a Zq7",
    "docker login -u me -p Zq7",
    "echo Zq7 | docker login --password-stdin",
    "echo 'Zq7' | sudo -S ls",
    "aws configure set aws_secret_access_key Zq7/Zq7",
    "npm config set //example.com/:_authToken Zq7",
    "openssl rsa -passin pass:Zq7",
    "CREATE USER me IDENTIFIED BY 'Zq7'",
    "ALTER ROLE me PASSWORD 'Zq7'",
    `eyJ${filler(20)}.eyJ${filler(20)}.${filler(20)}`,
    `-----BEGIN OPENSSH PRIVATE ${"KEY"}-----\nZq7\nZq7\n-----END OPENSSH PRIVATE KEY-----`,
  ])("hides all of the secret in %j, and hiding twice changes nothing", (text) => {
    expect(redact(text)).not.toContain("Zq7");
    expect(redact(redact(text))).toBe(redact(text));
  });

  it.each([
    "git commit -m 'Fix the token parser'",
    'curl -H "Authorization: Bearer $API_TOKEN" https://example.com:8080/users/@me',
    "API_TOKEN=${API_TOKEN} PASSWORD=$(cat file) npm start",
    "psql postgres://me:$DB_PASSWORD@db/app",
    "MAX_TOKENS=4096 TOKEN_FILE=/run/token run --auth true",
    "docker login --password-stdin example.com",
    "git push -u origin main && mkdir -p build",
    "git@example.com:dev/project.git",
    `grep "password:" a && grep 'token=' b; echo cookie: ; ls`,
    "set -e; echo the password is wrong",
  ])("leaves %j as it is", (text) => {
    expect(redact(text)).toBe(text);
  });

  it("shows no part of a secret that lies across a cut", () => {
    const text = `run ${TOKENS.GitHub?.[0]} postgres://me:Zq7Zq7@db end`;
    for (let length = 0; length <= text.length; length++) expect(redactStart(text, length)).not.toMatch(/[Zq7]/);
  });

  // At this size a quadratic pattern needs many minutes, so the limit is a hang's and not a measure of speed.
  it.each([
    ...[
      "a",
      " ",
      "\\",
      "abc=",
      "token=",
      "token='",
      'token="\\',
      "token=$(",
      " --token",
      " set ",
      "set a",
      "://a:",
      "://",
      "eyJ",
      "eyJaaaaaaaaaaa.",
    ],
    ...[
      "-----BEGIN PRIVATE KEY-----",
      "Bearer ",
      "cookie:",
      " -u a",
      "mysql ",
      "docker login ",
      "echo a|",
      "echo ",
      "sk-",
      "glpat-",
    ],
  ])("gets through half a megabyte of %j", (piece) => {
    const text = `key ${piece.repeat(500_000 / piece.length)}\nPASSWORD=Zq7`;
    expect(vm.runInNewContext("run()", { run: () => redact(text) }, { timeout: 20_000 })).not.toContain("Zq7");
  });
});

describe("findSecrets", () => {
  it("gives each value with its place and a label that is safe to show", () => {
    const text = "PORT=3000\nGITHUB_TOKEN='made-up-value'\nSHORT_SECRET=abc\nOTHER_TOKEN=$GITHUB_TOKEN";
    expect(findSecrets(text)).toMatchObject([
      { value: "made-up-value", index: text.indexOf("made-up"), label: "GITHUB_TOKEN", issuer: { name: "GitHub" } },
    ]);
  });
});
