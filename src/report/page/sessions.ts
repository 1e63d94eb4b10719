// Each session as a graph that runs down the page. A call's lane says what it touched, and its shape gives its verdict.
import type { Behaviour } from "../../audit/behaviour.ts";
import { displayText } from "../../common/display.ts";
import { baseName } from "../../common/paths.ts";
import type { Verdict } from "../../model/decision.ts";
import { judged, reasonOf, subjectOf } from "../call.ts";
import type { Flow, Gap } from "../flow.ts";
import type { Summary } from "../summary.ts";
import { callsIn } from "../tally.ts";
import { counted, describeScore, number, remarkOn } from "../words.ts";
import { html, type Markup, utcMinute } from "./markup.ts";

const SESSIONS_OPEN = 3;
const LONGEST_SUBJECT = 240;
const LANES = ["secret", "local", "outside"];
const LOCAL = 1;
const LANE_OF: Partial<Record<Behaviour, number>> = { sensitive_read: 0, external_read: 2, external_write: 2 };
/** From the top of a step to its node, in pixels. */
const NODE_DEPTH = 22;

const across = (lane: number): string => `${(((lane + 0.5) / LANES.length) * 100).toFixed(1)}%`;

function shape(verdict: Verdict): Markup {
  if (verdict === "allow") return html`<circle class="node" r="4.5"/>`;
  return verdict === "deny"
    ? html`<circle class="stop" r="9"/><path class="cross" d="M-3.5-3.5l7 7m0-7l-7 7"/>`
    : html`<path class="query" d="M0-10L10 0 0 10-10 0z"/><text y="4">?</text>`;
}

function gapRow({ calls, stopped }: Gap, lane: number): Markup | false {
  const x = across(lane);
  return (
    calls > 0 &&
    html`<li class="gap"><svg class="lanes" aria-hidden="true"><line x1="${x}" x2="${x}" y2="100%"/></svg>
      <p>${counted(calls, "other call")}${stopped > 0 && html`, <b>${number(stopped)} stopped</b>`}</p></li>`
  );
}

type Step = Flow["steps"][number];

function describeStep({ call, trajectory, number: place }: Step): Markup {
  const verdict = judged(call);
  const unusual = trajectory?.unusualTransition;
  const remark = remarkOn(call) || { allow: "", ask: "asked", deny: "denied" }[verdict];
  const facts = [
    `#${number(place)}`,
    utcMinute(call.time).slice(-5),
    trajectory?.sequence.at(-1),
    ...call.labels.slice(0, 3),
  ];
  const reason = reasonOf(call);
  return html`<div><p class="what"><span>${remark && html`<span class="badge ${verdict}">${remark}</span> `}
    <b>${displayText(call.tool, 80)}</b> <code>${displayText(subjectOf(call), LONGEST_SUBJECT)}</code></span>
    <span class="facts">${facts.filter(Boolean).join(" · ")}</span></p>
    ${reason && html`<p class="why"><code>${displayText(call.rule, 80)}</code> ${reason}</p>`}
    ${
      trajectory &&
      (unusual || verdict !== "allow") &&
      html`<p class="evidence">${unusual && html`<b>Unusual: ${unusual.from} → ${unusual.to}</b> · `}
        <span title="${trajectory.sequence.join(" → ")}">${describeScore(trajectory)}</span></p>`
    }</div>`;
}

function graph({ steps, after }: Flow): Markup {
  let lane: number | undefined;
  const rows = steps.map((step, at) => {
    const from = lane ?? (step.before.calls > 0 ? LOCAL : undefined);
    const state = step.trajectory?.sequence.at(-1);
    const to = state === undefined ? (from ?? LOCAL) : (LANE_OF[state] ?? LOCAL);
    lane = to;
    const x = across(to);
    const edge =
      from !== undefined &&
      html`<svg height="${NODE_DEPTH}" viewBox="0 0 ${LANES.length} 1" preserveAspectRatio="none">
        <path class="edge" d="M${from + 0.5} 0C${from + 0.5} .9 ${to + 0.5} .1 ${to + 0.5} 1"/></svg>`;
    const goesOn = at < steps.length - 1 || after.calls > 0;
    return html`${gapRow(step.before, from ?? LOCAL)}<li class="${step.call.verdict === "allow" ? "step" : "step stopped"}">
      <svg class="lanes" aria-hidden="true">${edge}
      ${goesOn && html`<line x1="${x}" x2="${x}" y1="${NODE_DEPTH}" y2="100%"/>`}
      <svg x="${x}" y="${NODE_DEPTH}">${shape(step.call.verdict)}</svg></svg>${describeStep(step)}</li>`;
  });
  return html`<p class="heads">${LANES.map((name) => html`<span>${name}</span>`)}</p>
    <ol class="flow">${rows}${gapRow(after, lane ?? LOCAL)}</ol>`;
}

function sessionCard(session: Summary["sessions"][number], at: number): Markup {
  const { id, cwd, start, ask, deny, monitored, unusual, flow } = session;
  const badge = (kind: string, count: number, word: string): Markup | false =>
    count > 0 && html`<span class="badge ${kind}">${number(count)} ${word}</span>`;
  const name = baseName(cwd.replaceAll("\\", "/")) || (id ? "Session" : "Outside any session");
  return html`<details class="card session"${at < SESSIONS_OPEN && html` open`}><summary>
    <span class="name"><b title="${cwd}">${displayText(name, 60)}</b> <code>${displayText(id, 60)}</code></span>
    <span class="badges">${badge("deny", deny, "denied")}${badge("ask", ask, "asked")}
    ${badge("allow", monitored, "monitored")}${badge("odd", unusual, "unusual")}
    <span class="soft">${counted(callsIn(session), "call")} · ${utcMinute(start)}</span></span>
    </summary>${graph(flow)}</details>`;
}

export function sessionsSection({ sessions, sessionCount }: Summary): Markup {
  const key = (verdict: Verdict, word: string): Markup =>
    html`<span><svg class="key" viewBox="-11 -11 22 22" aria-hidden="true">${shape(verdict)}</svg>${word}</span>`;
  const hidden = sessionCount - sessions.length;
  return html`<section class="sessions"><header><h2>Sessions</h2>
    <p class="legend">${key("deny", "denied")}${key("ask", "asked")}${key("allow", "allowed")}</p></header>
    ${
      hidden > 0 &&
      html`<p class="note">${number(sessions.length)} of ${number(sessionCount)} are drawn, those with a stopped call
        ${" "}first. To see others, add <code>--session</code>, <code>--project</code> or <code>--since</code>.</p>`
    }
    ${sessions.map(sessionCard)}</section>`;
}
