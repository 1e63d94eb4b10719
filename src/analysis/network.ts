import { hostOf } from "../common/hosts.ts";
import type { Context } from "./context.ts";
import { noteApiDeletes } from "./programs/api-deletes.ts";

export interface Request {
  /** A URL, or a bare host such as `db.example.com:5432` or `user@host`. */
  readonly url: string;
  /** Upper case. Absent when the protocol is not HTTP. */
  readonly method?: string;
  /** Headers and login details, one to a line. */
  readonly headers?: string;
  readonly body?: string;
}

/** Reports a request, and returns its response as data. */
export function sendRequest(context: Context, request: Request): string {
  const { placeholders } = context;
  const { url, headers = "", body = "" } = request;
  const destination = hostOf(url);
  // A password before the host travels as an authorization header, not in the address.
  const login = /^(?:[a-z][\w+.-]*:\/\/)?([^/?#]*)@/i.exec(url)?.[1] ?? "";
  context.emit({
    kind: "send",
    destination,
    url,
    inUrl: placeholders.originsOf(url.replace(login, "")),
    inHeaders: placeholders.originsOf(headers + login),
    inBody: placeholders.originsOf(body),
    headers,
    body,
  });
  context.contact(url);
  noteApiDeletes(context, request, destination);
  return placeholders.from([{ kind: "network", host: destination }]);
}
