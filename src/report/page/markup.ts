// Builds HTML in which anything that is put in stays text, unless it is itself the result of `html`.
import { displayText } from "../../common/display.ts";

export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = Markup | string | number | false | null | undefined | readonly Part[];

function sourceOf(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (typeof part === "number") return String(Math.round(part * 100) / 100);
  if (typeof part === "string") return displayText(part).replace(/[&<>"']/g, (found) => `&#${found.charCodeAt(0)};`);
  return part ? part.map(sourceOf).join("") : "";
}

/** A line break and its indent are only layout in the template, so between tags they are dropped. */
export function html(literals: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(literals.map((literal, at) => literal.replace(/\n */g, "") + sourceOf(parts[at])).join(""));
}

export function utcMinute(time: number): string {
  return new Date(time).toISOString().replace(/T(\d\d:\d\d).*/, " $1");
}
