// Programs that serve a folder over the network.
import { hostOf, isLoopback } from "../../common/hosts.ts";
import { isWithin } from "../../common/paths.ts";
import { showPath } from "../../common/places.ts";
import type { Context } from "../context.ts";
import { absolutePath, expandHome } from "../locate.ts";
import { parseArguments } from "./arguments.ts";
import type { Program, ProgramTable } from "./program.ts";

const FOLDER_OF_KEYS =
  /\/\.(?:ssh|aws|gnupg|kube|docker|azure|config|claude|codex|openclaw|agent-shield)$|\/\.config\/(?:gcloud|gh)$|^(?:\/private)?\/etc(?:\/ssh|\/ssl\/private)?$|\/\.?secrets$/;

/** Serving a project is ordinary work. Serving a home folder, or a folder of keys, is not. */
function serve(context: Context, folder: string, address = ""): void {
  const { workspace } = context;
  const path = context.disk.realPath(absolutePath(context, expandHome(context, folder)));
  const holdsKeys = FOLDER_OF_KEYS.test(path) || (isWithin(workspace.home, path) && path !== workspace.project);
  const host = address === "::1" ? "localhost" : hostOf(address.replace(/^:?\d+$/, ""));
  // As an address to listen on, 0.0.0.0 is every interface.
  if (!holdsKeys || (isLoopback(host) && !/^(?:0\.0\.0\.0|\[::\])$/.test(host))) return;
  context.alter(
    "publication",
    `Serves ${showPath(path, workspace)}, with any keys in it, to the network.`,
    "Serve only the folder that is needed, on 127.0.0.1.",
  );
}

interface Server {
  /** The folder's option is also spelled `--root`, and the address's `--bind`. */
  readonly options: string;
  /** What the arguments start with when the program is serving. They are taken off. */
  readonly when?: RegExp;
  /** The folder is never an operand. */
  readonly takesPort?: boolean;
  /** Where it listens unless it is told. */
  readonly address?: string;
}

function server({ options, when = /^/, takesPort, address }: Server): Program {
  return ({ args, context }) => {
    const line = args.join("\0");
    if (!when.test(line) || args.includes("--help")) return;
    const parsed = parseArguments(line.replace(when, "").split("\0").filter(Boolean), { options });
    const folder = parsed.value("--root") ?? (takesPort ? undefined : parsed.operands[0]);
    serve(context, folder ?? ".", parsed.value("--bind") ?? address);
  };
}

export const FILE_SERVERS: ProgramTable = {
  "http.server simplehttpserver uploadserver": server({
    options: "-d|--directory|--root= -b|--bind=",
    takesPort: true,
  }),
  "http-server": server({ options: "-p|--port= -a|--bind=" }),
  serve: server({ options: "-p= -l|--listen|--bind= -c|--config=" }),
  "miniserve dufs darkhttpd": server({ options: "-p|--port= -i|-b|--interfaces|--addr|--bind=" }),
  php: server({ options: "-t|--root= -S|--bind= -d= -c=", when: /^(?=(?:.*\0)?-S)/s, takesPort: true }),
  ruby: server({ options: "-p|--port= --bind-address|--bind=", when: /^-run\0-e\0?httpd(?:\0--(?=\0))?/ }),
  httpd: server({ options: "-h|--root= -p|--bind=", when: /^(?=(?:.*\0)?-[fv]*p)/s, takesPort: true }),
  caddy: server({ options: "-r|--root= -l|--listen|--bind=", when: /^file-server/, takesPort: true }),
  rclone: server({ options: "--addr|--bind= --user= --pass=", when: /^serve\0\w+/, address: "localhost" }),
  // A tunnel is open to the internet, whatever the folder's own address.
  "ngrok tailscale": ({ args, context }) => {
    const folder = args.find((arg) => arg.startsWith("file://") || (args[0] === "funnel" && arg.startsWith("/")));
    if (folder !== undefined) serve(context, folder.replace("file://", ""));
  },
};
