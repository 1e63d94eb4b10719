// The timeline and the two tables beside it.
import type { TransitionCount } from "../summary.ts";
import { callsIn, type RuleCount, stopsIn } from "../tally.ts";
import type { Period, Timeline } from "../timeline.ts";
import { counted, number } from "../words.ts";
import { html, type Markup, utcMinute } from "./markup.ts";

const RULES_SHOWN = 10;
const TRANSITIONS_SHOWN = 10;

function periodName(minutes: number): string {
  if (minutes % 1_440 === 0) return counted(minutes / 1_440, "day");
  return minutes % 60 === 0 ? counted(minutes / 60, "hour") : counted(minutes, "minute");
}

/** Stops are rare, so they get a scale of their own. `layers` are stacked from the bottom. */
function bars(name: string, periods: readonly Period[], layers: (period: Period) => [string, number][]): Markup {
  const peak = Math.max(...periods.map((period) => layers(period).reduce((sum, [, count]) => sum + count, 0)));
  const columns = periods.map((period, at) => {
    let top = 100;
    const x = at + 0.14;
    const rects = layers(period).map(([kind, count]) => {
      const height = Math.max(4, (count / peak) * 95);
      if (count === 0) return false;
      top -= height;
      return html`<rect class="${kind}" x="${x}" y="${top}" width=".72" height="${height}"/>`;
    });
    const counts = `${counted(callsIn(period), "call")}, ${number(period.ask)} asked, ${number(period.deny)} denied`;
    return top < 100 && html`<g><title>${utcMinute(period.start)}: ${counts}</title>${rects}</g>`;
  });
  return html`<p class="scale"><span>${name}</span><span>peak ${number(peak)}</span></p>
    <svg class="bars" viewBox="0 0 ${periods.length} 100" preserveAspectRatio="none" role="img" aria-label="${name} over time">
    ${columns}</svg>`;
}

export function timelineCard({ minutes, periods }: Timeline): Markup {
  const starts = [periods[0], periods.at(-1)].map((period) => utcMinute(period?.start ?? 0));
  return html`<section class="card"><header><h2>Timeline</h2>
    <p class="legend"><span><i class="deny"></i>denied</span><span><i class="ask"></i>asked</span>
    <span>each bar is ${periodName(minutes)}</span></p></header>
    ${bars("All calls", periods, (period) => [["allow", callsIn(period)]])}
    ${bars("Stopped calls", periods, ({ ask, deny }) => [
      ["deny", deny],
      ["ask", ask],
    ])}
    <p class="scale axis">${starts.map((start) => html`<span>${start}</span>`)}</p></section>`;
}

const cell = (count: number): Markup =>
  html`<td>${count === 0 ? html`<span class="soft">·</span>` : number(count)}</td>`;

function more(count: number, noun: string): Markup | false {
  return count > 0 && html`<p class="note">And ${counted(count, `more ${noun}`)}.</p>`;
}

export function rulesCard(all: readonly RuleCount[]): Markup {
  const rules = all.filter((each) => stopsIn(each) + each.monitored > 0);
  const peak = Math.max(...rules.slice(0, 1).map((each) => stopsIn(each) + each.monitored));
  const isMonitored = rules.some(({ monitored }) => monitored > 0);
  const share = (count: number): string => `${((count / peak) * 100).toFixed(1)}%`;
  const rows = rules.slice(0, RULES_SHOWN).map(
    ({ rule, ask, deny, monitored }) => html`<tr><th scope="row"><code>${rule}</code>
      <svg class="meter" aria-hidden="true"><rect class="allow" width="${share(deny + ask + monitored)}" height="4"/>
      <rect class="ask" width="${share(deny + ask)}" height="4"/><rect class="deny" width="${share(deny)}" height="4"/>
      </svg></th>${cell(deny)}${cell(ask)}${isMonitored && cell(monitored)}</tr>`,
  );
  const table = html`<table><thead><tr><th>Rule</th><th>Denied</th><th>Asked</th>
    ${isMonitored && html`<th>Monitored</th>`}</tr></thead><tbody>${rows}</tbody></table>`;
  return html`<section class="card"><header><h2>Top rules</h2></header>
    ${rules.length > 0 ? table : html`<p class="note">No rule objected to a call.</p>`}
    ${more(rules.length - RULES_SHOWN, "rule")}</section>`;
}

export function transitionsCard(transitions: readonly TransitionCount[], modelName: string): Markup {
  const rows = transitions.slice(0, TRANSITIONS_SHOWN).map(
    ({ from, to, probability, seen, calls, stopped }) => html`<tr><th scope="row"><code>${from} → ${to}</code></th>
      <td>${seen === 0 ? "unseen" : `${(probability * 100).toPrecision(2)}%`}</td>${cell(calls)}${cell(stopped)}</tr>`,
  );
  const table = html`<table><thead><tr><th>Transition</th><th>Chance</th><th>Calls</th><th>Stopped</th></tr></thead>
    <tbody>${rows}</tbody></table>`;
  return html`<section class="card"><header><h2>Unusual transitions</h2></header>
    ${transitions.length > 0 && table}${more(transitions.length - TRANSITIONS_SHOWN, "kind")}
    <p class="note">${transitions.length > 0 ? "These steps are" : "No step here is"} rare or unseen in ${modelName}.
    ${" "}This is evidence only, and never changes a verdict.</p></section>`;
}
