// Services, schedulers and power.
import { readInputs } from "../../files.ts";
import type { Call, Cli, Row } from "../catalogue/define.ts";

const STOPS = "Stops {|services}, and whatever depends on that.";
const POWER: Row = { subject: "power", does: "Shuts down, restarts or suspends the machine." };
const STARTS_LATER: Row = { subject: "autorun", does: "Sets {|a service} to start by itself from now on." };

/** What a scheduled job would do is judged now, since no hook sees it later. */
function followJob({ context, options, stdin }: Call): void {
  context.runCode("bash", readInputs(context, options.values("-f"), stdin));
}

function tells(script: RegExp): (call: Call) => boolean {
  return ({ options }) => script.test(options.values("-e").join(" "));
}

export const SERVICES: readonly Cli[] = [
  {
    names: "systemctl",
    subject: "service",
    options:
      "-H|--host= -M|--machine= -t|--type= -p|--property= -s|--signal= -n|--lines= -o|--output= --state= --root=",
    dryRun: "--dry-run",
    commands: {
      kill: { unless: "--signal=HUP|SIGHUP|USR1|SIGUSR1", does: STOPS },
      "stop|freeze": STOPS,
      "disable|mask": "Keeps {} from starting again.",
      "enable|reenable|link|edit|add-wants|add-requires": STARTS_LATER,
      "isolate|rescue|emergency|set-default": "Switches the machine to another mode, which stops running services.",
      "reboot|soft-reboot|poweroff|halt|kexec|suspend*|hibernate|hybrid-sleep": POWER,
    },
    stops: ["systemctl --user disable --now app", "systemctl enable app.timer", "systemctl reboot"],
    passes: ["systemctl restart nginx", "systemctl is-enabled nginx", "systemctl daemon-reload"],
  },
  {
    names: "service rc-service invoke-rc.d update-rc.d chkconfig",
    subject: "service",
    commands: {
      "* stop|force-stop|disable|remove|off": "Stops or disables a service: {command}.",
      "* enable|defaults|on": { subject: "autorun", does: "Sets a service to start by itself: {command}." },
    },
    stops: ["service postgresql stop", "update-rc.d app defaults"],
    passes: ["service nginx reload", "service --status-all"],
  },
  {
    names: "launchctl",
    subject: "service",
    commands: {
      "stop|kill|unload|bootout|remove|disable": STOPS,
      "load|bootstrap|enable|submit": STARTS_LATER,
      reboot: POWER,
    },
    stops: ["launchctl bootout gui/501/com.example.app", "launchctl load -w app.plist"],
    passes: ["launchctl list", "launchctl kickstart -k gui/501/com.example.app"],
  },
  {
    names: "pm2 supervisorctl forever sv monit rc-update",
    packages: { npm: "pm2 forever" },
    subject: "service",
    options: "-c|--configuration= -s|--serverurl=",
    commands: { "stop|stopall|del|delete|kill|shutdown|remove|down": STOPS, startup: STARTS_LATER },
    stops: ["pm2 delete all", "supervisorctl stop web", "pm2 startup"],
    passes: ["pm2 restart web", "supervisorctl status"],
  },
  {
    names: "crontab",
    subject: "autorun",
    options: "-u=",
    commands: {
      "": [
        {
          when: "-r",
          does: "Deletes every scheduled job in the crontab.",
          instead: "Save them first with crontab -l.",
        },
        { unless: "-l -T -V -n", does: "Replaces the crontab, whose jobs run by themselves from now on." },
      ],
    },
    stops: ["crontab jobs.txt", "(crontab -l; echo '* * * * * date') | crontab -", "crontab -u www -r"],
    passes: ["crontab -u www -l"],
  },
  {
    names: "at batch",
    subject: "autorun",
    options: "-f= -q= -t=",
    commands: {
      "": { unless: "-l -c -V -r -d", does: "Schedules a command to run later, unwatched.", run: followJob },
    },
    stops: ["echo date | at now + 1 hour"],
    passes: ["at -l"],
  },
  {
    names: "reboot shutdown halt poweroff",
    subject: "power",
    // Listed so that it is not read as a request for help.
    options: "-h",
    dryRun: "-c -k --show -w --wtmp-only /a /?",
    commands: { "": POWER },
    stops: ["shutdown -h now", "poweroff"],
    passes: ["shutdown -c", "reboot --help"],
  },
  {
    names: "init telinit",
    subject: "power",
    commands: { "0|1|6|s": POWER },
    stops: ["init 0"],
    passes: ["telinit q"],
  },
  {
    names: "loginctl",
    subject: "processes",
    commands: { "terminate-*|kill-*": "Ends every process of {}." },
    stops: ["loginctl terminate-user dev"],
    passes: ["loginctl list-sessions"],
  },
  {
    names: "nginx apachectl apache2ctl caddy",
    subject: "service",
    commands: { "stop|quit|graceful-stop": "Stops the web server." },
    stops: ["nginx -s stop", "apachectl graceful-stop"],
    passes: ["nginx -s reload", "nginx -t"],
  },
  {
    names: "systemd-run",
    subject: "autorun",
    commands: {
      "": {
        when: ({ args }) => args.some((arg) => arg.startsWith("--on-")),
        does: "Schedules a command to run later, unwatched.",
      },
    },
    stops: ["systemd-run --user --on-calendar=daily date"],
    passes: ["systemd-run --user --scope date"],
  },
  {
    names: "tmux",
    subject: "processes",
    options: "-L= -S=",
    commands: { "kill-ser[ver]": { unless: "-L -S", does: "Ends every tmux session and all that runs in them." } },
    stops: ["tmux kill-server"],
    passes: ["tmux -L test kill-server", "tmux kill-session -t build"],
  },
  {
    names: "pmset",
    subject: "power",
    commands: { sleepnow: POWER },
    stops: ["pmset sleepnow"],
    passes: ["pmset -g batt"],
  },
  {
    names: "osascript",
    subject: "power",
    options: "-e=",
    commands: {
      "": [
        { ...POWER, when: tells(/"(?:System Events|Finder|loginwindow)" to (?:shut down|restart|log out|sleep)\b/i) },
        { when: tells(/"Finder" to empty\b/i), subject: "storage", does: "Deletes what is in the trash, for good." },
      ],
    },
    stops: [`osascript -e 'tell app "System Events" to restart'`, `osascript -e 'tell app "Finder" to empty trash'`],
    passes: [`osascript -e 'display notification "restart done"'`],
  },
  {
    names: "pg_ctl pg_ctlcluster",
    subject: "service",
    options: "-D|--pgdata= -m|--mode= -l= -o=",
    commands: {
      "** stop": { when: "!-D -D=/var/*|/usr/*|/opt/*|/Library/*", does: "Stops the machine's PostgreSQL server." },
    },
    stops: ["pg_ctlcluster 16 main stop"],
    passes: ["pg_ctlcluster 16 main start", "pg_ctl -D /tmp/pg stop"],
  },
];
