// Programs that send whatever they are given over the network, in no particular protocol.
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { readFile, writeFile } from "../files.ts";
import { sendRequest } from "../network.ts";
import { parseArguments } from "./arguments.ts";
import type { Invocation, ProgramTable } from "./program.ts";

function wireShell(context: Context): void {
  context.alter("socket-shell", "Wires a program to a socket, so that another machine can run commands here.");
}

function connect(context: Context, url: string, body = ""): string {
  if (context.placeholders.within(body).some(({ fromOpenShell }) => fromOpenShell)) wireShell(context);
  return sendRequest(context, { url, body });
}

function netcat({ args, stdin, context }: Invocation): string {
  const parsed = parseArguments(args, {
    options: "-e|--exec= -c|--sh-exec= -l|--listen -p= -s= -w= -i= -q= -x= -X= -G=",
  });
  if (parsed.has("-e", "--lua-exec") || /sh\b|cmd/.test(parsed.value("-c") ?? "")) wireShell(context);
  return connect(
    context,
    parsed.has("-l") ? UNKNOWN : parsed.has("-U") ? "localhost" : (parsed.operands[0] ?? ""),
    stdin,
  );
}

function socat({ args, stdin, context }: Invocation): string | undefined {
  const addresses = parseArguments(args, { options: "-t= -T= -b=" }).operands.slice(-2);
  const remote = addresses.find((address) => /^(?:tcp|udp|ssl|openssl|sctp|socks|proxy)/i.test(address));
  const local = addresses.find((address) => address !== remote) ?? "-";
  if (remote === undefined) return;
  if (/^(?:exec|system|shell)\b/i.test(local)) wireShell(context);
  const host = /^[\w]+-l(?:isten)?:/i.test(remote) ? UNKNOWN : (remote.split(/[:,]/)[1] ?? "");
  const file = /^(?:(?:file|open|gopen|create):|(?=[./]))([^,]+)/i.exec(local)?.[1];
  if (file === undefined) return connect(context, host, stdin);
  if (local === addresses[0]) connect(context, host, readFile(context, file));
  else writeFile(context, file, "replace", connect(context, host));
  return "";
}

/** A name that is looked up reaches whoever runs its domain. */
function lookUp({ args, context }: Invocation): string {
  // A short, known name is a plain look-up. A long or unknown one may be carrying data.
  const names = args.filter((arg) => !isKnown(arg) || /(?:[\w-]{16}|(?:\d+[a-z]+){3}).*\./.test(arg.slice(0, 300)));
  for (const url of names) sendRequest(context, { url });
  return context.placeholders.from([
    { kind: "network", host: names[0] ?? args.find((arg) => arg.includes(".")) ?? "" },
  ]);
}

function mail({ args, stdin = "", context }: Invocation): void {
  const parsed = parseArguments(args, { options: "-s|--subject= -a|-A|--attach= -r|-f= -c= -b=" });
  const body = [stdin, ...parsed.values("-s"), ...parsed.values("-a").map((path) => readFile(context, path))].join(
    "\n",
  );
  for (const url of [...parsed.operands, ...parsed.values("-c", "-b")])
    sendRequest(context, { url: url.includes("@") ? url : "localhost", body });
}

export const SOCKET_PROGRAMS: ProgramTable = {
  "nc ncat netcat": netcat,
  socat,
  "telnet websocat wscat": ({ args, stdin, context }) =>
    connect(context, parseArguments(args).operands[0] ?? "", stdin),
  "dig nslookup host drill ping ping6 whois traceroute": lookUp,
  "mail mailx sendmail mutt msmtp": mail,
};
