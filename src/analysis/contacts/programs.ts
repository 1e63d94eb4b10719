// The hosts that programs contact in their ordinary work. Only egress lists care, so it is worked out only for them.
import { isKnown, UNKNOWN } from "../../common/unknown.ts";
import type { Context } from "../context.ts";
import { parseArguments } from "../programs/arguments.ts";
import { forgeHost } from "../programs/catalogue/forge-requests.ts";
import type { Invocation } from "../programs/program.ts";

type Finder = (invocation: Invocation) => readonly string[];

const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
const REGISTRY_VARIABLES = `npm_config_registry NPM_CONFIG_REGISTRY YARN_REGISTRY PIP_INDEX_URL PIP_EXTRA_INDEX_URL
  UV_INDEX_URL UV_DEFAULT_INDEX GOPROXY`;
/** A whole argument, an option's value, or what follows a package's name. */
const URL_ARGUMENT =
  /^(?:--?[\w-]+=|[\w@./[\],-]{1,214}? ?@ ?)?((?!file:|unix:|sqlite|git\+file:)[a-z][a-z\d+]*:\/\/[^/\s]\S*|git@[^\s:]+:\S+)$/i;
const RECORD_TYPE = /^(?:a|aaaa|any|axfr|caa|cname|dnskey|ds|https|mx|naptr|ns|ptr|soa|srv|svcb|tlsa|txt|in|ch)$/i;

/** Only those that the command itself sets: the user's own environment is the user's choice. */
function setByCommand(context: Context, names: readonly string[]): string[] {
  return names.flatMap((name) => context.site.env?.(name) || []);
}

export const proxiesOf = (context: Context): string[] => setByCommand(context, PROXY_VARIABLES);

const urls: Finder = ({ args }) => args.flatMap((arg) => URL_ARGUMENT.exec(arg)?.[1] ?? []);

function valuesOf(args: readonly string[], options: string, singleDash = false): string[] {
  return parseArguments(args, { options, singleDash }).given.flatMap(({ name, value }) =>
    value && options.split(/[\s|=]+/).includes(name) ? value : [],
  );
}

const operands =
  (options: string): Finder =>
  ({ args }) =>
    parseArguments(args, { options }).operands;

const curl: Finder = ({ args, context }) => {
  const options = "-x|--proxy|--preproxy|--socks4|--socks4a|--socks5|--socks5-hostname|--doh-url|--dns-servers=";
  const parsed = parseArguments(args, {
    options: `${options} --resolve= --connect-to= -K|--config= -H= -d= -o= -X= -u= -A=`,
  });
  const afterHostAndPort = (value: string): string[] => value.replace(/^(?:\[[^\]]*\]|[^:]*):[^:]*:/, "").split(",");
  return [
    ...parsed.values("-x"),
    ...parsed.values("--resolve", "--connect-to").flatMap(afterHostAndPort),
    ...(parsed.has("-K") ? [UNKNOWN] : []),
    ...proxiesOf(context),
  ].filter((address) => !/^(?::\d*)?$/.test(address));
};

const wget: Finder = ({ args, context }) => [
  ...args.flatMap((arg) => /^(?:-e|--execute=)?\w+_proxy ?= ?(?!on$|off$|yes$|no$)(.+)/i.exec(arg)?.[1] ?? []),
  ...proxiesOf(context),
];

/** Jump hosts, a host name that replaces the one given, and the far ends of forwarded ports. */
const ssh: Finder = ({ args, name }) => {
  const options = "-J= -o= -W= -L= -i= -p= -P= -l= -F= -R= -D= -c= -b= -E= -e= -m= -S=";
  const parsed = parseArguments(args, { options, stopAtOperand: name.endsWith("ssh") && 2 });
  const set = parsed.values("-o").flatMap((each) => /^(?:HostName|ProxyJump)[=\s]+(.+)/i.exec(each)?.[1] ?? []);
  const forwarded = parsed.values("-L").flatMap((each) => /:((?:\[[\da-f:.]+\]|[^:]+):\d+)$/i.exec(each)?.[1] ?? []);
  return [...parsed.values("-J", "-W"), ...set, ...forwarded]
    .flatMap((each) => each.split(","))
    .filter((each) => each !== "none");
};

const lookUp: Finder = ({ args }) =>
  parseArguments(args, { options: "-t= -c= -p= -b= -f= -k= -y= -W= -R= -N= -q|-x=" })
    .operands.concat(valuesOf(args, "-q|-x="), args.includes("-f") ? [UNKNOWN] : [])
    .filter((word) => !RECORD_TYPE.test(word) && !/^[+-]/.test(word))
    .map((word) => word.replace(/^@/, ""));

/** Their options differ between systems, so a host is known by its shape, or by coming last. */
const probe: Finder = ({ args }) =>
  args.filter(
    (arg, at) =>
      !/^(?:-|\d{1,5}(?:\.\d+)?$)/.test(arg) &&
      !/^-(?:o[NXGA]|iL?|I)$/.test(args[at - 1] ?? "") &&
      (/[.:]/.test(arg) || at === args.length - 1),
  );

const database: Finder = (invocation) => {
  const { args, context } = invocation;
  const hosts = [
    ...valuesOf(args, "-h|--host|--hostname="),
    ...args.flatMap((arg) => /^(?:\w+=\S+ +){0,20}host=(\S+)/.exec(arg)?.[1] ?? []),
    ...setByCommand(context, ["PGHOST", "MYSQL_HOST"]),
  ];
  return [...hosts.filter((host) => !host.startsWith("/")), ...urls(invocation)];
};

const packages: Finder = (invocation) => {
  const { args, context } = invocation;
  // What a script or a tool is given is its own affair, and is followed there.
  if (/^(?:run|run-script|exec|test|start|config|pkg)$/.test(args[0] ?? "")) return [];
  const forges = args.flatMap((arg) => /^(?:[\w@/.-]{1,214}@)?(github|gitlab):/.exec(arg)?.[1]?.concat(".com") ?? []);
  const registries = setByCommand(context, REGISTRY_VARIABLES.split(/\s+/)).flatMap((value) => value.split(/[\s,|]/));
  const named = valuesOf(args, "--registry|--index-url|--extra-index-url=").filter((value) => !isKnown(value));
  return [...urls(invocation), ...forges, ...named, ...registries.filter((each) => !/^(?:direct|off|)$/.test(each))];
};

/** An image's first part is a registry when it has a dot or a port. */
const containers: Finder = ({ args }) => {
  const options = `-H|--host= -v|--volume= -e|--env= --env-file= -w|--workdir= -p|--publish= --mount= --name= --network=
    --platform= --entrypoint= -u|--user|--username= --password= -l|--label= -f|--file= --context=`;
  const parsed = parseArguments(args, { options, stopAtOperand: 3 });
  const [verb = "", image = ""] = parsed.operands.filter((word, at) => at > 0 || !/^(?:image|container)$/.test(word));
  const daemons = parsed.values("-H").filter((host) => /^(?:tcp|ssh):/.test(host));
  if (verb === "login") return [...daemons, image || "docker.io"];
  if (!/^(?:pull|push|run|create)$/.test(verb)) return daemons;
  const registry = /^(localhost|[^/]*[.:][^/]*)\//.exec(image)?.[1];
  if (verb === "run" || verb === "create") return registry && /^\w/.test(registry) ? [...daemons, registry] : daemons;
  return [...daemons, registry ?? (isKnown(image.split(/[/:]/)[0] ?? "") ? "docker.io" : UNKNOWN)];
};

const forge: Finder = (invocation) => {
  const options = parseArguments(invocation.args, { options: "-R|--repo= --hostname= -b|--body= -t|--title=" });
  const [verb = "help", , target = ""] = options.operands;
  // What `api` sends is reported with its request.
  if (options.has("--help") || /^(?:help|version|config|alias|completion|api)$/.test(verb)) return [];
  const named = options.value("-R") ?? (target.includes("://") ? target : "");
  return [named.split("/").length > 2 ? named : forgeHost({ ...invocation, options })];
};

const FINDERS: Readonly<Record<string, Finder>> = {
  "curl curlie": curl,
  "wget wget2": wget,
  "ssh autossh scp sftp": ssh,
  "ssh-keyscan ssh-copy-id": operands("-p= -t= -T= -f= -i= -o= -F="),
  "dig nslookup host drill delv": lookUp,
  whois: (invocation) => [...operands("-h= -p=")(invocation), ...valuesOf(invocation.args, "-h|--host=")],
  "ping ping6 traceroute traceroute6 tracepath tracert mtr nmap": probe,
  "nc ncat netcat": ({ args }) => valuesOf(args, "-x|--proxy="),
  openssl: ({ args }) => valuesOf(args, "-connect|-proxy|-host=", true),
  "psql pg_dump pg_dumpall pg_restore pg_isready mysql mariadb mysqldump redis-cli valkey-cli mongosh mongo mongodump":
    database,
  "npm pnpm yarn bun npx bunx pip pipx uv uvx poetry pdm conda mamba cargo go gem bundle composer twine": packages,
  "docker podman nerdctl": containers,
  "gh glab": forge,
  "svn hg helm kubectl open xdg-open yt-dlp youtube-dl ffmpeg ffprobe ab wrk hey chromium google-chrome firefox": urls,
};

let finders: ReadonlyMap<string, Finder> | undefined;

export function noteProgramContacts(invocation: Invocation): void {
  finders ??= new Map(
    Object.entries(FINDERS).flatMap(([names, finder]) => names.split(" ").map((name) => [name, finder] as const)),
  );
  for (const address of finders.get(invocation.name)?.(invocation) ?? []) invocation.context.contact(address);
}
