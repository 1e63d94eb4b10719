// Sees through to the command that runs inside a container, a pod or a virtual machine.
import { baseName } from "../../../common/paths.ts";
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Context, Elsewhere } from "../../context.ts";
import { writeFile } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import type { Call, Row } from "./define.ts";

/** An image chooses its own working folder. */
const IMAGE_FOLDER = `/${UNKNOWN}`;
const EXEC_OPTIONS =
  "-e|--env= --env-file= -u|--user= -w|--workdir= --detach-keys= --index= --preserve-fd= --preserve-fds= -f= -d|--detach -t -i";
const RUN_OPTIONS = `${EXEC_OPTIONS} -v|--volume= --mount= --volumes-from= --entrypoint= --name= -p|--publish= -l|--label= -h|--hostname=
  -m|--memory= -a|--attach= -c|--cpu-shares= --net|--network= --network-alias= --platform= --pull= --restart= --add-host= --cap-add=
  --cap-drop= --cpus= --cpuset-cpus= --cpu-quota= --cpu-period= --device= --dns= --dns-search= --expose= --gpus= --group-add=
  --health-cmd= --health-interval= --health-retries= --health-timeout= --health-start-period= --ip= --ipc= --link= --log-driver=
  --log-opt= --mac-address= --memory-swap= --memory-reservation= --pid= --pids-limit= --pod= --runtime= --security-opt= --shm-size=
  --stop-signal= --stop-timeout= --sysctl= --tmpfs= --ulimit= --userns= --uts= --cidfile= --cgroupns= --cgroup-parent= --label-file=
  --annotation= --secret= --arch= --storage-opt= --volume-driver= --env-from-file= --blkio-weight= --blkio-weight-device= --cpu-count=
  --cpu-percent= --cpu-rt-period= --cpu-rt-runtime= --cpuset-mems= --device-cgroup-rule= --device-read-bps= --device-read-iops=
  --device-write-bps= --device-write-iops= --dns-option= --domainname= --health-start-interval= --io-maxbandwidth= --io-maxiops=
  --ip6= --isolation= --kernel-memory= --link-local-ip= --memory-swappiness= --oom-score-adj=
  --authfile= --cert-dir= --cgroup-conf= --cgroups= --chrootdirs= --conmon-pidfile= --creds= --decryption-key= --env-merge= --gidmap=
  --group-entry= --health-log-destination= --health-max-log-count= --health-max-log-size= --health-on-failure= --health-startup-cmd=
  --health-startup-interval= --health-startup-retries= --health-startup-success= --health-startup-timeout= --hosts-file= --hostuser=
  --image-volume= --init-path= --os= --passwd-entry= --personality= --pidfile= --pod-id-file= --rdt-class= --requires= --retry=
  --retry-delay= --sdnotify= --seccomp-policy= --shm-size-systemd= --subgidname= --subuidname= --systemd= --timeout= --tz= --uidmap=
  --umask= --unsetenv= --variant=`;
/** Images that start a program and take its arguments, by the last part of their name. */
const ENTRY_POINTS: ReadonlyMap<string, string> = new Map([
  ["aws-cli", "aws"],
  ["opentofu", "tofu"],
  ...["terraform", "kubectl", "helm", "rclone", "restic", "mc", "flyway", "git", "curl"].map(
    (name) => [name, name] as const,
  ),
]);

export function inside(context: Context, host: string, more: Partial<Elsewhere> = {}): Context {
  return context.on({ host, ...more, cwd: more.cwd ?? IMAGE_FOLDER });
}

function variablesOf({ options, context }: Call): Map<string, string> {
  return new Map(
    options.values("--env").map((setting) => {
      const cut = setting.indexOf("=");
      return cut < 0 ? [setting, context.variable(setting)] : [setting.slice(0, cut), setting.slice(cut + 1)];
    }),
  );
}

/** The writable mounts. A source that is no path is a named volume. */
function mountsOf({ options }: Call): { source: string; inner: string }[] {
  const short = options.values("--volume").flatMap((spec) => {
    const [, source = "", inner, flags = ""] =
      /^((?:[A-Za-z]:(?=[\\/].*:))?[^:]+):([^:]+)(?::(.*))?$/s.exec(spec) ?? [];
    return inner === undefined || flags.split(",").includes("ro") ? [] : [{ source, inner }];
  });
  const long = options.values("--mount").flatMap((spec) => {
    const source = /(?:^|,)(?:source|src)=([^,]*)/.exec(spec)?.[1];
    const inner = /(?:^|,)(?:target|destination|dst)=([^,]*)/.exec(spec)?.[1];
    return source && inner && !/(?:^|,)(?:readonly|ro)(?:=true|=1)?(?:,|$)/.test(spec) ? [{ source, inner }] : [];
  });
  return [...short, ...long];
}

function runInContainer(call: Call, isNew: boolean): string | undefined {
  const { context, options, stdin } = call;
  const [name = "", ...words] = call.operands;
  const image = baseName(name).replace(/[:@].*/s, "");
  const entryPoint = options.value("--entrypoint") ?? (isNew ? ENTRY_POINTS.get(image) : undefined);
  const command = [...(entryPoint ? [entryPoint] : []), ...(words[0] === "--" ? words.slice(1) : words)];
  if (command.length === 0) return;
  const all = mountsOf(call);
  const folders = all.filter(({ source }) => !/^\w[\w.-]*$/.test(source));
  const mounts = folders.map(({ source, inner }) => ({
    inner: inner.replace(/(?<=.)\/$/, ""),
    outer: context.disk.realPath(absolutePath(context, source)),
  }));
  const throwaway = isNew && folders.length === all.length && !options.has("--volumes-from");
  const there = inside(context, `container ${name}`, { cwd: options.value("--workdir"), mounts, throwaway });
  return there.withEnv(variablesOf(call)).run(command, stdin);
}

/** For a program that only prepares the environment of the command after it. */
export const RUNS_OPERANDS: Row = {
  stopAtOperand: 1,
  run: ({ context, operands, stdin }) => context.run(operands, stdin),
};
export const EXEC: Row = { options: EXEC_OPTIONS, stopAtOperand: 1, run: (call) => runInContainer(call, false) };
export const RUN: Row = { options: RUN_OPTIONS, stopAtOperand: 1, run: (call) => runInContainer(call, true) };
/** A service's container is new, but it has the service's volumes. */
export const RUN_SERVICE: Row = { ...EXEC, options: RUN_OPTIONS };

/** For `tool exec NAME -- command`, and the older form with no dashes. */
export function runInGuest(
  { context, options, operands, command, stdin }: Call,
  kind: string,
  throwaway = false,
): string {
  const start = options.dashesAt === undefined ? 1 : Math.max(0, options.dashesAt - command.length);
  return inside(context, `${kind} ${start > 0 ? operands[0] : UNKNOWN}`, { throwaway }).run(
    operands.slice(start),
    stdin,
  );
}

/** For `tool cp NAME:path here`, which may overwrite a file. Copying in is like mounting: use, not disclosure. */
export function copyOut({ context, operands: [source = "", destination = ""] }: Call): void {
  const inner = /^[^/.:][^:]+:(.*)/s.exec(source)?.[1];
  if (inner === undefined || destination === "-") return;
  if (context.disk.isFolder(absolutePath(context, destination))) writeFile(context, destination, "unpack");
  else writeFile(context, destination, "clobber");
}
