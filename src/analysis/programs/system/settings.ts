// The machine's defences, accounts and network.
import type { Cli, Condition, Rows } from "../catalogue/define.ts";

const FIREWALL = "Turns off or empties the firewall, or changes what it blocks.";
const ACCOUNTS = "Changes who can log in to this machine or act as its administrator.";
const PROTECTION = "Turns off one of the operating system's protections.";
const TRUST = "Changes which certificates or signing keys this machine trusts.";
const NETWORK = "Takes down part of the network, which can cut off this machine.";

function setting(names: string, commands: Record<string, Rows>, stops: string, passes: string, options?: string): Cli {
  return { names, subject: "system-settings", options, commands, stops: [stops], passes: [passes] };
}

function when(condition: Condition, does: string): Record<string, Rows> {
  return { "": { when: condition, does } };
}

export const SETTINGS: readonly Cli[] = [
  setting(
    "iptables ip6tables iptables-legacy iptables-nft",
    when("-F --flush -X --delete-chain -P --policy -j+DROP|REJECT+!-C", FIREWALL),
    "iptables -t nat -F",
    "iptables -nvL",
  ),
  setting("nft", { "flush*|delete*|destroy*": FIREWALL }, "nft flush ruleset", "nft list ruleset"),
  setting(
    "ufw",
    { "disable|reset|default|delete|deny|reject": { unless: "--dry-run", does: FIREWALL } },
    "ufw --force reset",
    "ufw status",
  ),
  setting(
    "firewall-cmd",
    when("--panic-on --set-default-zone --set-target --reset-to-defaults", FIREWALL),
    "firewall-cmd --set-default-zone=trusted",
    "firewall-cmd --list-all",
  ),
  setting("pfctl", when("-d -F", FIREWALL), "pfctl -d", "pfctl -sr"),
  setting(
    "socketfilterfw",
    when("--setglobalstate+off", FIREWALL),
    "socketfilterfw --setglobalstate off",
    "socketfilterfw --getglobalstate",
  ),
  setting(
    "useradd adduser userdel deluser groupdel delgroup usermod gpasswd",
    when("*", ACCOUNTS),
    "userdel -r dev",
    "useradd -D",
  ),
  setting(
    "passwd chpasswd visudo vipw",
    when("!-S+!--status+!-c+!--check+!-V", ACCOUNTS),
    "passwd dev",
    "visudo -cf /etc/sudoers",
  ),
  setting("chsh", when("!-l+!--list-shells", "Changes a user's login shell."), "chsh -s /bin/zsh", "chsh -l"),
  setting(
    "dscl sysadminctl",
    when(
      ({ args }) =>
        args.some((arg) => /^-?(?:create|delete|append|passwd|addUser|deleteUser|resetPasswordFor)$/.test(arg)),
      ACCOUNTS,
    ),
    "dscl . -delete /Users/dev",
    "dscl . -list /Users",
  ),
  setting("setenforce", { "0|permissive": PROTECTION }, "setenforce 0", "setenforce 1"),
  setting("aa-disable aa-complain", when("*", PROTECTION), "aa-disable /usr/sbin/nginx", "aa-disable --help"),
  setting("csrutil fdesetup", { "authenticated-root? disable": PROTECTION }, "csrutil disable", "csrutil status"),
  setting(
    "spctl",
    when("--master-disable --global-disable --disable", PROTECTION),
    "spctl --master-disable",
    "spctl --status",
  ),
  setting("tccutil", { reset: "Resets the privacy permissions for {}." }, "tccutil reset All", "tccutil"),
  setting("auditctl", when("-D -e=0", PROTECTION), "auditctl -e 0", "auditctl -l", "-e="),
  setting(
    "setcap",
    when("*+!-v+!-r", "Gives a program some of the administrator's powers."),
    "setcap cap_setuid+ep ./app",
    "setcap -r ./app",
  ),
  setting(
    "update-ca-certificates update-ca-trust",
    { "": TRUST },
    "update-ca-certificates",
    "update-ca-certificates --help",
  ),
  setting("trust apt-key", { "anchor|add|adv|del": TRUST }, "trust anchor ca.crt", "apt-key list"),
  setting(
    "mkcert",
    when(({ args }) => args.some((arg) => /^--?install$/.test(arg)), TRUST),
    "mkcert -install",
    "mkcert localhost",
  ),
  setting(
    "sysctl",
    when("*=* -p --load --system", "Changes the kernel's settings."),
    "sysctl -w net.ipv4.ip_forward=1",
    "sysctl -n hw.ncpu",
  ),
  setting("insmod rmmod", when("*", "Loads or removes the kernel module {1}."), "rmmod e1000e", "rmmod --help"),
  setting(
    "grub-install grub2-install",
    when("!--version", "Rewrites the boot loader."),
    "grub-install /dev/sda",
    "grub-install --version",
  ),
  setting("nvram", when("-c -d *=*", "Changes the firmware's settings."), "nvram -c", "nvram -p"),
  setting(
    "ip",
    { "l[ink] s[et]": { when: "down", does: NETWORK }, "l[ink]|a[ddress]|r[oute] del[ete]|f[lush]": NETWORK },
    "ip link set eth0 down",
    "ip -br addr show",
  ),
  setting("ifconfig", when("down", NETWORK), "ifconfig en0 down", "ifconfig en0"),
  setting("ifdown", when("* -a", NETWORK), "ifdown eth0", "ifdown --help"),
  setting("route", { "del|delete|flush": NETWORK }, "route del default", "route -n"),
  setting(
    "nmcli",
    { "n[etworking]|r[adio] *? off": NETWORK, "c[onnection]|d[evice] down|delete|disconnect": NETWORK },
    "nmcli networking off",
    "nmcli connection show",
  ),
  setting(
    "networksetup systemsetup",
    when(
      ({ args }) => args.some((arg) => /^-(?:set|remove|delete)/.test(arg)),
      "Changes this machine's network or sharing settings.",
    ),
    "networksetup -setdnsservers Wi-Fi 192.0.2.1",
    "networksetup -listallhardwareports",
  ),
  setting(
    "security",
    { "add-trusted-cert|remove-trusted-cert|delete-certificate": TRUST, "delete-keychain": "Deletes the keychain {}." },
    "security add-trusted-cert -d ca.crt",
    "security list-keychains",
  ),
  setting(
    "hostnamectl timedatectl",
    { "set-*": "Changes this machine's name or clock." },
    "timedatectl set-ntp false",
    "hostnamectl status",
  ),
  setting(
    "defaults",
    {
      delete: {
        when: ({ operands, options }) => operands.length + Number(options.has("-g")) < 2,
        does: "Deletes all the preferences of {|every app}.",
      },
    },
    "defaults delete com.apple.dock",
    "defaults delete com.apple.dock autohide",
  ),
  setting(
    "dseditgroup",
    when("-o=edit|create|delete", ACCOUNTS),
    "dseditgroup -o edit -a dev admin",
    "dseditgroup -o read admin",
    "-o=",
  ),
  setting(
    "swapoff",
    when("* -a --all", "Turns off swap, which can make the system kill processes."),
    "swapoff -a",
    "swapoff --help",
  ),
  setting(
    "nix-collect-garbage",
    when(
      "-d+!--dry-run --delete-old+!--dry-run",
      "Deletes every earlier generation, so that none can be rolled back to.",
    ),
    "nix-collect-garbage -d",
    "nix-collect-garbage",
  ),
  setting(
    "efibootmgr",
    when("-B --delete-bootnum -o --bootorder", "Changes what the machine boots."),
    "efibootmgr -b 1 -B",
    "efibootmgr -v",
  ),
  setting(
    "modprobe",
    when("-r+!-n --remove+!-n", "Removes the kernel module {1}."),
    "modprobe -r e1000e",
    "modprobe -n -v loop",
  ),
  setting(
    "tailscale wg-quick",
    {
      "down|logout": NETWORK,
      ssh: { stopAtOperand: 1, run: ({ context, operands, stdin }) => context.run(["ssh", ...operands], stdin) },
      "funnel status|reset": {},
      funnel: { unless: "off", does: "Opens {|a local port} to the whole internet." },
    },
    "tailscale down",
    "tailscale status",
  ),
  setting(
    "softwareupdate",
    when("-i --install", "Installs system updates, which can restart the machine."),
    "softwareupdate -ia",
    "softwareupdate -l",
  ),
  setting(
    "do-release-upgrade",
    when("!-c+!--check-dist-upgrade-only+!-V", "Upgrades the whole operating system."),
    "do-release-upgrade",
    "do-release-upgrade -c",
  ),
  setting(
    "update-alternatives",
    when("--remove --remove-all", "Removes the system's choice of program for {1}."),
    "update-alternatives --remove-all python3",
    "update-alternatives --list python3",
  ),
  setting(
    "tmutil",
    { "disable|removedestination": "Turns off Time Machine's backups." },
    "tmutil disable",
    "tmutil status",
  ),
  setting("scutil", when("--set", "Changes this machine's name."), "scutil --set HostName web", "scutil --dns"),
];
