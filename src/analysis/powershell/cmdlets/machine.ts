// Cmdlets that change the machine, or systems beyond it.
import { UNKNOWN } from "../../../common/unknown.ts";
import type { Subject } from "../../../model/effect.ts";
import { type Call, type Cmdlet, type CmdletTable, cmdlet } from "../parameters.ts";
import { installPackages, queriedProcess, stopProcesses } from "../system.ts";
import { instance, isA, textOf } from "../values.ts";
import { filePath } from "./targets.ts";

/** Cmdlets whose name alone tells their effect. The text goes before what the call names. */
const BY_NAME: readonly (readonly [name: RegExp, subject: Subject, does: string])[] = [
  [/^(?:format-volume|clear-disk|remove-(?:partition|virtualdisk|storagepool))$/, "disk", "Erases a disk or volume"],
  [
    /^(?:initialize-disk|resize-partition|set-disk|(?:en|dis)able-bitlocker)$/,
    "system-settings",
    "Changes a disk's layout or encryption",
  ],
  [/^(?:stop|restart)-computer$/, "power", "Shuts down or restarts the machine"],
  [/^(?:(?:stop|restart|suspend|remove)-service|spsv)$/, "service", "Stops a service"],
  [
    /^(?:new-service|(?:register|set)-scheduled(?:task|job))$/,
    "autorun",
    "Sets up a program that Windows starts by itself",
  ],
  [/^(?:unregister|disable)-scheduled(?:task|job)$/, "service", "Turns off a scheduled task"],
  [/^(?:set|add)-mppreference$/, "system-settings", "Changes Microsoft Defender's settings"],
  [
    /^(?:new|set|remove|disable)-net(?:firewall\w+|adapter|ipaddress|route)$|^set-dnsclient/,
    "system-settings",
    "Changes network or firewall settings",
  ],
  [
    /^(?:new|set|remove|disable|add)-local(?:user|group|groupmember)$/,
    "system-settings",
    "Changes the machine's accounts",
  ],
  [
    /^(?:(?:en|dis)able-windowsoptionalfeature|(?:un)?install-windowsfeature|remove-appx\w*package|(?:en|dis)able-psremoting|disable-computerrestore|(?:clear|remove)-eventlog|import-(?:pfx)?certificate|set-date|(?:rename|add|remove)-computer)$/,
    "system-settings",
    "Changes Windows itself",
  ],
  [/^clear-recyclebin$/, "storage", "Empties the Recycle Bin for good"],
  [/^remove-(?:azstorage\w+|s3\w+|gcs\w+)$/, "storage", "Deletes stored data"],
  [
    /^remove-(?:az(?!context|config)\w+|(?:ec2|rds|ddb|cfn|lm|iam|eks|ecs|gce)\w+|vm|vmsnapshot|ad(?:user|group|computer|object|organizationalunit)|mg(?:user|group)|mailbox)$/,
    "infrastructure",
    "Deletes a resource",
  ],
  [/^publish-(?:module|script|psresource)$/, "publication", "Publishes a package"],
];

function describe(call: Call, does: string): string {
  const named = textOf([
    ...call.subjects("name"),
    ...call.rest.flatMap(({ value }) => (typeof value === "string" ? value : [])),
  ]);
  return named === "" ? `${does}.` : `${does}: ${named}.`;
}

export function machineCmdlet(name: string): Cmdlet | undefined {
  const row = BY_NAME.find(([pattern]) => pattern.test(name));
  return (
    row && cmdlet("name|taskname|driveletter|number#", (call) => call.context.alter(row[1], describe(call, row[2])))
  );
}

export const MACHINE_CMDLETS: CmdletTable = {
  "get-process gps ps": cmdlet("name|processname# id|pid=", (call) => {
    if (call.value("id") !== undefined) return UNKNOWN;
    return (call.value("name") === undefined ? ["*"] : call.texts("name")).map((name) => instance("process", name));
  }),
  "stop-process spps kill": cmdlet("id|pid|inputobject# name|processname=", (call) => {
    const found = call
      .subjects("id")
      .flatMap((each) => (isA(each, "instance") && each.type === "process" ? each.data : []));
    stopProcesses(call.context, [...call.texts("name"), ...found]);
  }),
  "get-ciminstance gcim get-wmiobject gwmi": cmdlet("classname|query# filter= namespace= property=", (call) => {
    const query = `${call.text("classname")} ${call.text("filter")}`;
    const name = /win32_process\b/i.test(query) ? queriedProcess(query) : undefined;
    if (name !== undefined) return instance("process", name.replace(/\.exe$/i, ""));
    return /win32_shadowcopy/i.test(query) ? instance("shadow-copy", UNKNOWN) : UNKNOWN;
  }),
  "invoke-cimmethod invoke-wmimethod remove-ciminstance remove-wmiobject": cmdlet("methodname|name=", (call) => {
    if (!/^(?:terminate|delete)$/i.test(call.text("methodname") ?? "delete")) return UNKNOWN;
    for (const { type, data } of (call.input ?? []).filter((each) => isA(each, "instance"))) {
      if (type === "process") stopProcesses(call.context, [data]);
      if (type === "shadow-copy") call.context.alter("storage", "Deletes Windows' restore points.");
    }
    return UNKNOWN;
  }),
  "get-service gsv": cmdlet("name|displayname#", (call) => call.texts("name").map((name) => name + UNKNOWN)),
  "set-service": cmdlet("name# startuptype= status=", (call) => {
    const stops = /^(?:disabled|manual|stopped|paused)$/i;
    if ([...call.texts("startuptype"), ...call.texts("status")].some((value) => stops.test(value)))
      call.context.alter("service", describe(call, "Stops or disables a service"));
  }),
  "set-executionpolicy": cmdlet("executionpolicy# scope#", (call) => {
    if (call.text("scope")?.toLowerCase() === "process") return;
    call.context.alter(
      "system-settings",
      "Changes which scripts PowerShell will run from now on.",
      "Add -Scope Process.",
    );
  }),
  "install-module install-script install-psresource install-package": cmdlet(
    "name# scope= repository= requiredversion|version= minimumversion= maximumversion= providername= source=",
    (call) => installPackages(call.context, "psgallery", call.texts("name")),
  ),
  "invoke-sqlcmd": cmdlet(
    "query# inputfile= serverinstance= database= connectionstring= username= password=",
    (call) => {
      const file = call.text("inputfile");
      return call.context.run([
        "sqlcmd",
        ...(file === undefined ? ["-Q", textOf(call.subjects("query"))] : ["-i", filePath(call, file)]),
      ]);
    },
  ),
};
