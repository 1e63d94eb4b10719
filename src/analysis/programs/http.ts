// Command-line HTTP clients.
import { baseName, childOf } from "../../common/paths.ts";
import { UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { readInputs, writeFile } from "../files.ts";
import { sendRequest } from "../network.ts";
import { parseArguments } from "./arguments.ts";
import type { Invocation, ProgramTable } from "./program.ts";

const CURL_OPTIONS = `-d|--data-ascii|--data-binary|--json|--data= --data-raw|--form-string= --data-urlencode|--url-query= -F|--form= -T|--upload-file=
  -H|--header= -u|--oauth2-bearer|--user= -b|--cookie= -A|--user-agent= -e|--referer= -X|--request= -o|--output= -O|--remote-name-all|--remote-name
  --output-dir= --url= -G|--get -I|--head -D|--dump-header= -c|--cookie-jar= -K|--config= -x|--proxy= -U|--proxy-user= -w|--write-out= -m|--max-time=
  --connect-timeout= --retry= --retry-delay= --retry-max-time= --max-redirs= --max-filesize= --limit-rate= -C|--continue-at= -r|--range= -z|--time-cond=
  -E|--cert= --key= --cacert= --capath= --resolve= --connect-to= --interface= --unix-socket= --proto= --proto-redir= --noproxy= --aws-sigv4= --netrc-file=
  --stderr= --trace= --trace-ascii= -Y= -y= -Q= --socks5= --socks5-hostname= --ciphers= --mail-from= --mail-rcpt= -v|--verbose`;
const WGET_OPTIONS = `-O|--output-document= -P|--directory-prefix= --post-data|--body-data= --post-file|--body-file= --method= --header= --password|--http-password=
  -o|--output-file= -a|--append-output= -U|--user-agent= -T|--timeout= -t|--tries= -w|--wait= -i|--input-file= -e|--execute= -l|--level= -A= -R= -D= -X= --user= -nv -nc -nd -np -nH`;

const fileNameIn = (url: string): string =>
  baseName(url.replace(/[?#].*/s, "").replace(/^(?:\w+:\/\/)?[^/]*/, "")) || "index.html";

/** Saves a response, or returns it when the target is standard output. */
function deliver(context: Context, response: string, target: string | undefined, folder?: string): string {
  if (target === undefined || target === "-" || target === "/dev/stdout") return response;
  writeFile(context, folder ? childOf(folder, target) : target, "replace", response);
  return "";
}

/** What `curl -v` shows of the headers. Each value keeps its header's name, by which a later filter may drop it. */
function traceOf({ placeholders }: Context, headers: string): string {
  const trace = (line: string): string => {
    const header = /^([\w-]+): /.exec(line)?.[1];
    return placeholders.from(placeholders.originsOf(line).map((origin) => ({ ...origin, header })));
  };
  return headers.split("\n").map(trace).join("\n");
}

function curl({ args, stdin, context }: Invocation): string {
  const parsed = parseArguments(args, { options: CURL_OPTIONS });
  const read = (path: string): string => readInputs(context, [path], stdin ?? UNKNOWN);
  const withFile = (marker: RegExp) => (value: string) => value.replace(marker, (_, name, path) => name + read(path));
  const data = [
    ...parsed.values("-d").map(withFile(/^()@(.*)/s)),
    ...parsed.values("--data-raw"),
    ...parsed.values("--data-urlencode").map(withFile(/^([^=@]*)@(.*)/s)),
    ...parsed.values("-F").map(withFile(/^([^=]*=)[@<]"?([^;"]*).*/s)),
    ...parsed.values("-T").map((path) => read(path === "." ? "-" : path)),
  ].join("&");
  const headers = [...parsed.values("-H").map(withFile(/^()@(.*)/s)), ...parsed.values("-u", "-b", "-A", "-e")].join(
    "\n",
  );
  if (parsed.has("--verbose") && !parsed.has("--stderr")) context.printError(traceOf(context, headers));
  const body = parsed.has("-G") ? "" : data;
  const posts = body !== "" || (parsed.has("-d") && !parsed.has("-G"));
  const method = parsed.value("-X")?.toUpperCase() ?? (parsed.has("-T") ? "PUT" : posts ? "POST" : "GET");
  const outputs = parsed.values("-o");
  const responses = [...parsed.operands, ...parsed.values("--url")].map((address, index) => {
    const url = parsed.has("-G") && data ? `${address}?${data}` : address;
    const response = /^file:/i.test(url)
      ? read(url.replace(/^file:(?:\/\/)?/i, ""))
      : sendRequest(context, { url, method, headers, body });
    return deliver(
      context,
      response,
      outputs[index] ?? (parsed.has("-O") ? fileNameIn(address) : undefined),
      parsed.value("--output-dir"),
    );
  });
  for (const path of parsed.values("-D", "-c")) deliver(context, UNKNOWN, path);
  return responses.join("");
}

function wget({ args, stdin, context }: Invocation): string {
  const parsed = parseArguments(args, { options: WGET_OPTIONS, abbreviations: true });
  const files = parsed.values("--post-file").map((path) => readInputs(context, [path], stdin));
  const body = [...parsed.values("--post-data"), ...files].join("&");
  const request = {
    method: parsed.value("--method")?.toUpperCase() ?? (parsed.has("--post-data", "--post-file") ? "POST" : "GET"),
    headers: parsed.values("--header", "--password", "-U").join("\n"),
    body,
  };
  const urls = parsed.has("-i") ? [...parsed.operands, UNKNOWN] : parsed.operands;
  return urls
    .map((url) => {
      const response = sendRequest(context, { url, ...request });
      if (parsed.has("--spider")) return "";
      return parsed.has("-O")
        ? deliver(context, response, parsed.value("-O"))
        : deliver(context, response, fileNameIn(url), parsed.value("-P"));
    })
    .join("");
}

function httpie({ args, stdin, context }: Invocation): string | undefined {
  const parsed = parseArguments(args, {
    options:
      "-a|--auth= -A|--auth-type= -o|--output= -d|--download -p|--print= --raw= --session= --timeout= --verify= --pretty=",
  });
  const [first = ""] = parsed.operands;
  const named = /^(?:get|post|put|patch|delete|head|options)$/i.test(first);
  const [address, ...items] = parsed.operands.slice(named ? 1 : 0);
  if (address === undefined || parsed.has("--offline")) return;
  const parts = {
    url: address.replace(/^:(?!\/\/)/, "localhost:"),
    headers: parsed.values("-a").join("\n"),
    body: (stdin ?? "") + (parsed.value("--raw") ?? ""),
  };
  for (const item of items) {
    const [, separator = "", value = ""] = /^[^:=@]*(==|:?=@|:=|[=:@])(.*)$/s.exec(item) ?? [];
    if (separator === ":") parts.headers += `\n${item}`;
    else if (separator === "==") parts.url += `?${item}`;
    else parts.body += `&${separator.endsWith("@") ? readInputs(context, [value], stdin) : item}`;
  }
  const response = sendRequest(context, {
    ...parts,
    method: named ? first.toUpperCase() : parts.body ? "POST" : "GET",
  });
  return deliver(context, response, parsed.value("-o") ?? (parsed.has("-d") ? fileNameIn(address) : undefined));
}

function aria2({ args, context }: Invocation): void {
  const parsed = parseArguments(args, { options: "-o|--out= -d|--dir= -x= -s= -n=" });
  for (const url of parsed.operands)
    deliver(
      context,
      sendRequest(context, { url, method: "GET" }),
      parsed.value("-o") ?? fileNameIn(url),
      parsed.value("-d"),
    );
}

export const HTTP_CLIENTS: ProgramTable = {
  "curl curlie": curl,
  "wget wget2": wget,
  "http https xh xhs": httpie,
  "aria2c axel": aria2,
  fetch: ({ args, context }) => {
    const parsed = parseArguments(args, { options: "-o|--output=" });
    const url = parsed.operands.find((operand) => /^(?:https?|ftp):/.test(operand));
    return url && deliver(context, sendRequest(context, { url, method: "GET" }), parsed.value("-o") ?? fileNameIn(url));
  },
  "open xdg-open wslview": ({ args, context }) => {
    for (const url of args) if (/^https?:/i.test(url)) sendRequest(context, { url, method: "GET" });
  },
  "lynx w3m links elinks lwp-request": ({ args, context }) =>
    sendRequest(context, { url: args.at(-1) ?? "", method: "GET" }),
};
