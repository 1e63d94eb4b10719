// Managers of the machine's own software, and of editors' extensions.
import type { Call, Cli, Row } from "../catalogue/define.ts";
import { noteInstalls } from "./installs.ts";
import { installs, restores } from "./rows.ts";

const REMOVES: Row = { when: "*", does: "Removes {} from this machine." };

/** A package file installs software that no manifest names, wherever the file lies. */
function installsFiles(ecosystem: string): Row {
  return {
    run({ context, operands }: Call) {
      const isFile = (spec: string): boolean => /\.(?:deb|rpm|apk|snap|flatpak(?:ref)?|pkg\.tar\.\w+)$/.test(spec);
      for (const name of operands.filter(isFile)) context.emit({ kind: "install", ecosystem, name, declared: false });
      noteInstalls(
        context,
        ecosystem,
        operands.filter((spec) => !isFile(spec)),
      );
    },
  };
}

export const SYSTEM_MANAGERS: readonly Cli[] = [
  {
    names: "apt apt-get aptitude nala",
    subject: "system-settings",
    options: "-o|--option= -t|--target-release= -c|--config-file=",
    dryRun: "-s --simulate --dry-run --just-print --no-act --recon --print-uris -d --download-only --assume-no",
    commands: {
      "install|build-dep|satisfy": { ...installsFiles("apt"), unless: "--only-upgrade" },
      "remove|purge|autoremove|autopurge": REMOVES,
    },
    stops: ["apt-get -o Debug::NoLocking=1 install -y nmap", "apt install ./tool.deb", "apt purge nginx"],
    passes: ["apt-get update", "apt-get install -s nmap", "apt list --installed", "apt-get -f install"],
  },
  {
    names: "add-apt-repository apt-add-repository",
    subject: "system-settings",
    commands: { "": { when: "*", does: "Changes where this machine takes software from: {}." } },
    stops: ["add-apt-repository -y ppa:someone/tools"],
    passes: ["add-apt-repository --list"],
  },
  {
    names: "dpkg rpm",
    subject: "system-settings",
    dryRun: "--dry-run --no-act --simulate --test -q --query",
    commands: {
      "": [
        { when: "-i --install -U --upgrade", run: (call) => installsFiles(call.name).run?.(call) },
        {
          ...REMOVES,
          when: ({ name, options }) =>
            options.has(...(name === "rpm" ? ["-e", "--erase"] : ["-r", "--remove", "-P", "--purge"])),
        },
      ],
    },
    stops: ["dpkg -i tool.deb", "rpm -e nginx"],
    passes: ["dpkg -l", "rpm -qi nginx"],
  },
  {
    names: "dnf dnf5 yum microdnf tdnf zypper",
    subject: "system-settings",
    options: "--enablerepo= --disablerepo= -r|--repo= --setopt= --releasever= --installroot= -x|--exclude= -t|--type=",
    dryRun: "--assumeno --downloadonly --dry-run -D",
    commands: {
      "group|module? in|install|localinstall|groupinstall": installsFiles("rpm"),
      "group|module? rm|remove|erase|autoremove|groupremove": REMOVES,
    },
    stops: ["dnf -y install nmap", "zypper in nmap", "yum remove nginx"],
    passes: ["dnf search nmap", "dnf install --assumeno nmap"],
  },
  {
    names: "apk",
    subject: "system-settings",
    options: "-t|--virtual= -X|--repository= -p|--root=",
    dryRun: "-s --simulate",
    commands: { add: installsFiles("apk"), del: REMOVES },
    stops: ["apk add --no-cache nmap", "apk del curl"],
    passes: ["apk update"],
  },
  {
    names: "pacman yay paru",
    subject: "system-settings",
    options: "-S|--sync -R|--remove -U|--upgrade --ignore= --config= --overwrite=",
    dryRun: "-p --print",
    commands: {
      "": [
        { when: "-R", does: REMOVES.does },
        { when: "-S -U", unless: "-s --search -i --info -l --list -g --groups -w", ...installsFiles("pacman") },
      ],
    },
    stops: ["pacman -Syu nmap", "pacman -Rns nginx"],
    passes: ["pacman -Ss nmap", "pacman -Qi nmap", "pacman -Sy"],
  },
  {
    names: "brew",
    subject: "system-settings",
    options: "--appdir= --file= --cc=",
    dryRun: "-n --dry-run",
    commands: {
      "cask? install|instal|reinstall": installs("brew"),
      tap: { when: "*", run: installs("brew") },
      "cask? uninstall|remove|rm": REMOVES,
      "bundle cleanup": { when: "-f --force", does: "Removes all software that the Brewfile does not list." },
      bundle: restores("brew"),
      "services stop|kill|unload|terminate": { subject: "service", does: "Stops {|every Homebrew service}." },
    },
    stops: ["brew install --cask some-app", "brew uninstall node", "brew services stop postgresql@16"],
    passes: ["brew bundle", "brew info node", "brew services restart redis", "brew install --dry-run nmap"],
  },
  {
    names: "snap flatpak port pkg pkgin choco scoop mas",
    subject: "system-settings",
    options: "--channel= --revision= --version= -s|--source= --params=",
    dryRun: "--noop --whatif --dry-run",
    commands: {
      install: (call) => installsFiles(call.name).run?.(call),
      "remove|uninstall|delete": REMOVES,
      "stop|disable": { subject: "service", does: "Stops {}." },
    },
    stops: ["snap install some-tool --classic", "choco install nmap -y", "flatpak uninstall org.example.App"],
    passes: ["snap list", "scoop search nmap", "choco install nmap --noop"],
  },
  {
    names: "winget",
    subject: "system-settings",
    options: "--id= --name= -q|--query= -v|--version= -s|--source= --scope= -l|--location=",
    commands: {
      "install|add": installs("winget", "--id", "--name", "--query"),
      "uninstall|remove|rm": "Removes {} {--id} {--name} from this machine.",
    },
    stops: ["winget install -e --id Example.Tool", "winget uninstall Example.Tool"],
    passes: ["winget search tool"],
  },
  {
    names: "nix-env",
    subject: "system-settings",
    options: "-f|--file= -p|--profile=",
    dryRun: "--dry-run -q --query",
    commands: {
      "": [
        { when: "-i --install", run: installs("nix") },
        { ...REMOVES, when: "-e --uninstall" },
      ],
    },
    stops: ["nix-env -iA nixpkgs.nmap"],
    passes: ["nix-env -qa"],
  },
  {
    names: "code code-insiders codium cursor windsurf code-server",
    subject: "system-settings",
    options: "--install-extension=",
    commands: {
      "": {
        when: "--install-extension",
        run: ({ context, options }) => noteInstalls(context, "vscode", options.values("--install-extension")),
      },
    },
    stops: ["code --install-extension someone.some-theme"],
    passes: ["code --list-extensions", "code ."],
  },
  {
    names: "installer",
    subject: "system-settings",
    singleDash: true,
    options: "-pkg|-package= -target=",
    commands: { "": { when: "-pkg+-target", does: "Installs {-pkg} on this machine, running its scripts." } },
    stops: ["installer -pkg tool.pkg -target /"],
    passes: ["installer -pkginfo -pkg tool.pkg"],
  },
  {
    names: "rustup",
    subject: "system-settings",
    commands: { "self uninstall": "Removes Rust, with every toolchain and every tool that Cargo installed." },
    stops: ["rustup self uninstall -y"],
    passes: ["rustup self update"],
  },
];
