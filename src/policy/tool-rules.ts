// A policy's `tools`: denied and undeclared tools, argument rules and labels.
import { globMatcher } from "../common/glob-pattern.ts";
import { hostOf } from "../common/hosts.ts";
import { LIMITS, LimitError } from "../common/limits.ts";
import { below, childOf, isAbsolute, isWithin, tidy } from "../common/paths.ts";
import { withTimeLimit } from "../common/time-limit.ts";
import type { Finding } from "../model/decision.ts";
import type { Label, ToolCall } from "../model/tool-call.ts";
import type { Workspace } from "../model/workspace.ts";
import { findSecrets } from "../secrets/values.ts";
import type { ArgumentRule, PolicyFile } from "./file.ts";
import { objection } from "./finding.ts";
import { withoutBraces } from "./path-pattern.ts";
import { compileRegex, entryOf, isInDomains } from "./patterns.ts";
import { textsIn } from "./values.ts";

/** A path as written, and as each thing that may open it would read it. */
function spellingsOf(written: string, cwd: string, workspace: Workspace): string[] {
  if (written.length > LIMITS.pathCharacters)
    throw new LimitError("limit", `a path is longer than ${LIMITS.pathCharacters} characters`);
  const slashed = (
    /^file:/i.test(written) && URL.canParse(written) ? decodeURI(new URL(written).pathname) : written.trim()
  ).replaceAll("\\", "/");
  const expanded = slashed.replace(/^~(?=\/|$)/, () => workspace.home);
  const whole = isAbsolute(expanded) ? expanded : childOf(cwd.replaceAll("\\", "/"), expanded);
  const absolute = [tidy(whole), workspace.realPath(tidy(whole, (folder) => workspace.realPath(folder)))];
  const from = (folder: string, prefix: string): string[] =>
    absolute.flatMap((path) => (isWithin(path, folder) ? prefix + below(path, folder) : []));
  return [written, ...absolute, ...from(workspace.realPath(cwd), ""), ...from(workspace.home, "~/")].map((path) =>
    path.normalize(),
  );
}

function matchingGlob(
  globs: readonly string[],
  texts: readonly string[],
  cwd: string,
  workspace: Workspace,
): string | undefined {
  const paths = texts.flatMap((text) => spellingsOf(text, cwd, workspace));
  const ignoreCase = workspace.ignoresCase(cwd);
  const find = (): string | undefined =>
    globs.find((glob) =>
      withoutBraces(glob.normalize().replaceAll("\\", "/")).some((each) => {
        const matches = globMatcher(each.replace(/^\.\//, ""), ignoreCase);
        return paths.some((path) => matches(path) || (each.endsWith("/**") && matches(`${path}/`)));
      }),
    );
  // Stars alone are matched with no regular expression.
  return globs.some((glob) => /[?[(]/.test(glob)) ? withTimeLimit(find) : find();
}

/** The host of each URL or mail address in a value. One that parsers would disagree on is given as "". */
function hostsIn(value: string): string[] {
  const isUrl = (text: string): boolean => /^[a-z][\w+.-]*:\/\//i.test(text);
  const text = value.trim();
  const addresses = isUrl(text)
    ? text.split(/\s+/).filter(isUrl)
    : text.split(/[,;\n]/).flatMap((part) => (/^[^@<>]*<([^<>]*)>\s*$/.exec(part)?.[1] ?? part).trim().split(/\s+/));
  if (isUrl(text) && /[\t\r\n]/.test(text)) return [""];
  return addresses.map((address) =>
    /^file:|^(?:[a-z][\w+.-]*:\/\/)?[^/?#]*\\/i.test(address) || (!isUrl(address) && /^[^@/?#]*[/?#@].*@/.test(address))
      ? ""
      : hostOf(address),
  );
}

function argumentFault(
  { deny_glob, deny_regex, allow_domains }: ArgumentRule,
  texts: readonly string[],
  cwd: string,
  workspace: Workspace,
): string | undefined {
  const glob = deny_glob && matchingGlob(deny_glob, texts, cwd, workspace);
  if (glob) return `matches the denied path ${glob}`;
  // A command may come as a list of words, so a pattern is also tried on them joined.
  const subjects = texts.length > 1 ? [...texts, texts.join(" ")] : texts;
  const regex =
    deny_regex &&
    withTimeLimit(() => deny_regex.map(compileRegex).find((each) => subjects.some((text) => each.test(text))));
  if (regex) return `matches the denied pattern ${regex.source}`;
  const host = allow_domains && texts.flatMap(hostsIn).find((each) => !isInDomains(each, allow_domains));
  return host === undefined
    ? undefined
    : `names ${host || "no clear host"}, and only ${allow_domains?.join(", ")} may be reached`;
}

/** Padding a value until it cannot be checked must not turn a deny into a question. */
function faultOrDoubt(check: () => string | undefined): string | undefined {
  try {
    return check();
  } catch (error) {
    if (error instanceof LimitError) return `could not be checked, because ${error.message}`;
    throw error;
  }
}

export function argumentsOf(
  policy: PolicyFile,
  call: ToolCall,
): { name: string; rule: ArgumentRule; value: unknown }[] {
  return Object.entries(entryOf(policy.tools, call.tool)?.args ?? {})
    .map(([name, rule]) => ({ name, rule, value: entryOf(call.args, name) }))
    .filter(({ value }) => value !== undefined && value !== null);
}

export function toolFindings(policy: PolicyFile, call: ToolCall, workspace: Workspace): Finding[] {
  const tool = entryOf(policy.tools, call.tool);
  const { unlabelled_tools: unlabelled = "allow" } = policy;
  if (tool === undefined) {
    return unlabelled === "allow"
      ? []
      : [objection("unlabelled_tools", unlabelled, `The policy does not declare the tool ${call.tool}.`)];
  }
  if (tool.deny) return [objection(`tools.${call.tool}.deny`, "deny", `The policy denies the tool ${call.tool}.`)];
  const faults = argumentsOf(policy, call).flatMap(({ name, rule, value }) => {
    const fault = faultOrDoubt(() => argumentFault(rule, textsIn(value), call.cwd, workspace));
    return fault ? `The argument ${name} of ${call.tool} ${fault}.` : [];
  });
  if (tool.labels?.includes("external")) {
    const secrets = textsIn(call.args, true).flatMap((text) => findSecrets(text));
    const key = secrets.find(
      ({ value, issuer }) => value.startsWith("-----BEGIN") || (issuer?.token && new RegExp(issuer.token).test(value)),
    );
    if (key) faults.push(`The arguments of ${call.tool} hold ${key.label}, and the tool is external.`);
  }
  return faults.map((fault) => objection(`tools.${call.tool}.args`, "deny", fault));
}

export function labelsOf(policy: PolicyFile, call: ToolCall, workspace: Workspace): readonly Label[] {
  const labels = entryOf(policy.tools, call.tool)?.labels ?? [];
  const isSensitive = argumentsOf(policy, call).some(
    ({ rule, value }) => rule.sensitive_glob && matchingGlob(rule.sensitive_glob, textsIn(value), call.cwd, workspace),
  );
  return isSensitive ? [...labels, "confidential"] : labels;
}
