// The report: one HTML file that runs nothing and loads nothing.
import { createHash } from "node:crypto";
import type { Verification } from "../../audit/index.ts";
import type { Summary } from "../summary.ts";
import { callsIn } from "../tally.ts";
import { counted, number } from "../words.ts";
import { rulesCard, timelineCard, transitionsCard } from "./charts.ts";
import { html, Markup, utcMinute } from "./markup.ts";
import { sessionsSection } from "./sessions.ts";
import { STYLE } from "./style.ts";

export interface PageFacts {
  readonly logPath: string;
  readonly chain: Verification;
  readonly damagedLines: number;
  readonly isFiltered: boolean;
  /** What the trajectory model was trained on, as it reads after "rare in". */
  readonly modelName: string;
}

function chainStatus({ chain, damagedLines }: PageFacts): Markup {
  const { fault, rows, checkpoints, anchors } = chain;
  if (fault === null) {
    const proof = [counted(rows, "row"), checkpoints > 0 ? "signed" : "unsigned", anchors > 0 && "anchored"];
    return html`<p class="chain intact"><b>✓ Chain intact</b> ${proof.filter(Boolean).join(" · ")}</p>`;
  }
  const place = fault.line === null ? fault.file : `${fault.file}:${fault.line}`;
  return html`<p class="chain broken"><b>✕ Chain ${chain.status === "tampered" ? "broken" : "not checked"}</b>
    ${" "}${place}: ${fault.reason}. Only the first ${counted(rows, "row")} can be trusted.
    ${damagedLines > 0 && ` Left out: ${counted(damagedLines, "unreadable line")}.`}</p>`;
}

function totals({ tally: { totals }, sessionCount, transitions }: Summary): Markup {
  const calls = callsIn(totals);
  const share = (count: number): string => {
    const percent = (count / calls) * 100;
    if (count === 0 || count === calls) return count === 0 ? "no calls" : "every call";
    return `${percent < 0.1 ? "under 0.1" : percent > 99.9 ? "over 99.9" : percent.toFixed(1)}% of calls`;
  };
  const tile = (kind: string, name: string, count: number, note: string): Markup =>
    html`<div class="card ${count > 0 && kind}"><dt>${name}</dt><dd>${number(count)}</dd><dd class="soft">${note}</dd></div>`;
  const { allow, ask, deny, monitored, approved, refused } = totals;
  const unusual = transitions.reduce((sum, each) => sum + each.calls, 0);
  return html`<dl class="tiles">${tile("", "Calls", calls, `in ${counted(sessionCount, "session")}`)}
    ${tile("", "Allowed", allow, monitored > 0 ? `${number(monitored)} only by monitor mode` : share(allow))}
    ${tile("red", "Asked", ask, approved + refused > 0 ? `${number(approved)} approved, ${number(refused)} refused` : share(ask))}
    ${tile("red", "Denied", deny, share(deny))}${tile("amber", "Unusual", unusual, share(unusual))}</dl>`;
}

export function renderPage(summary: Summary, facts: PageFacts): string {
  const isEmpty = summary.sessionCount === 0;
  const styleHash = createHash("sha256").update(STYLE).digest("base64");
  const policy = `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'`;
  const scope = [
    facts.logPath,
    !isEmpty && `${utcMinute(summary.first)} to ${utcMinute(summary.last)} UTC`,
    facts.isFiltered && "filtered",
  ];
  const body = isEmpty
    ? html`<p class="card note">${facts.isFiltered ? "No call matches the filters." : "The log holds no calls."}</p>`
    : html`${totals(summary)}${timelineCard(summary.timeline)}
      <div class="pair">${rulesCard(summary.tally.rules)}${transitionsCard(summary.transitions, facts.modelName)}</div>
      ${sessionsSection(summary)}`;
  const page = html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
    <meta name="viewport" content="width=device-width,initial-scale=1"><title>agent-shield report</title>
    <style>${new Markup(STYLE)}</style></head><body><main>
    <header class="top"><div><h1>agent-shield <span>report</span></h1>
    <p class="soft">${scope.filter(Boolean).join(" · ")}</p></div>${chainStatus(facts)}</header>
    ${body}</main></body></html>`;
  return `${page.source}\n`;
}
