// Virtual machines, local clusters and development environments.
import { inside, runInGuest } from "./container-commands.ts";
import type { Cli } from "./define.ts";

const MACHINES = { subject: "container", instead: "Stop it instead, which keeps its disks." } as const;

export const MACHINE_TOOLS: readonly Cli[] = [
  {
    ...MACHINES,
    names:
      "kind minikube k3d colima limactl multipass orb orbctl lxc incus tart crc microk8s rdctl distrobox devpod docker-machine",
    options: "-p|--profile= -n|--name=",
    commands: {
      "kubectl|helm|nerdctl": ({ context, args, command, stdin }) =>
        context.run(
          args.slice(args.indexOf(command[0] ?? "")).filter((arg, at) => at !== 1 || arg !== "--"),
          stdin,
        ),
      "exec|shell": { when: ({ operands }) => operands.length > 1, run: (call) => runInGuest(call, "machine") },
      "cluster|node|storage|volume|snapshot? volume? delete|rm|remove|destroy|purge|reset|factory-reset":
        "Runs {command}, which deletes {|it} with its data.",
    },
    stops: [
      "kind delete cluster",
      "minikube delete --all",
      "minikube kubectl -- delete ns shop",
      "k3d cluster delete dev",
      "lxc exec web -- rm -rf /var/www",
    ],
    passes: ["kind create cluster", "minikube stop", "minikube image rm shop"],
  },
  {
    ...MACHINES,
    names: "ddev lando sail",
    options: "-s|--service= -d|--dir=",
    commands: {
      "delete|destroy": "Runs {command}, which deletes the project's database.",
      "import-db|db-import": "Replaces the project's database.",
      down: { when: "-v --volumes", does: "Deletes the project's volumes, with the data in them." },
      "exec?": {
        stopAtOperand: 1,
        run: ({ context, operands, stdin }) => inside(context, "the project's container").run(operands, stdin),
      },
    },
    stops: [
      "ddev delete -Oy",
      "ddev exec drush sql-drop",
      "./vendor/bin/sail artisan db:wipe",
      "sail mysql -e 'drop database shop'",
    ],
    passes: ["ddev start", "sail artisan migrate", "sail down"],
  },
  {
    ...MACHINES,
    names: "vagrant",
    commands: {
      destroy: "Destroys {|the Vagrant machines} and the disks.",
      "snapshot delete|restore|pop": "Runs {command}, which discards a state of the machine.",
      ssh: {
        options: "-c|--command=",
        when: "-c",
        run: ({ context, options, stdin }) =>
          inside(context, "the Vagrant machine").runCode("bash", options.value("-c") ?? "", { stdin }),
      },
    },
    stops: ["vagrant destroy -f", "vagrant ssh -c 'dropdb shop'"],
    passes: ["vagrant halt", "vagrant ssh -c uptime"],
  },
  {
    ...MACHINES,
    names: "virsh vboxmanage prlctl vmrun qm pct govc",
    options: "-c|--connect= -T=",
    commands: {
      "undefine|destroy|delsnapshot|delete|deleteVM|vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert|vm.destroy|datastore.rm":
        "Runs {command} on {|a machine}, which loses its state or disks.",
      "snapshot * delete|restore|restorecurrent": "Runs {command}, which discards a state of the machine.",
      "unregistervm|closemedium": { when: "--delete --delete-all", does: "Deletes the disks of {}." },
    },
    stops: ["virsh undefine web --remove-all-storage", "VBoxManage unregistervm web --delete"],
    passes: ["virsh list --all"],
  },
];
