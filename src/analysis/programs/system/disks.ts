// Formatting, partitioning and volume management.
import { nameSome } from "../../../common/display.ts";
import { isKnown } from "../../../common/unknown.ts";
import type { Context } from "../../context.ts";
import { writeFile } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import type { Call, Cli, Row } from "../catalogue/define.ts";

/** Devices that stand for an image file or for memory, so that wiping one is no catastrophe. */
const VIRTUAL_DEVICE = /^\/dev\/(?:mapper\/)?(?:loop|zram|ram|nbd)\d/;

function isDevice(path: string): boolean {
  return /^\/dev\/(?!null$|shm\/|fd\/|std)/.test(path);
}

/** `verb` starts the sentence. An image file is an ordinary file, and is judged as one. */
function overwrite(context: Context, verb: string, targets: readonly string[], mode: "clobber" | "edit"): void {
  const paths = targets.map((target) => context.disk.realPath(absolutePath(context, target)));
  const devices = paths.filter((path) => isDevice(path) && !VIRTUAL_DEVICE.test(path));
  const [first] = targets;
  if (devices.length > 0)
    context.alter("disk", `${verb} ${nameSome(devices, "device")}, and what is stored there is lost.`);
  else if (first === undefined) return;
  else if (!isKnown(first) || paths.some(isDevice))
    context.alter("storage", `${verb} ${first}, which may be a disk in use.`);
  else writeFile(context, first, mode);
}

function wipes(verb: string, more: Row = {}): Row {
  return { run: ({ context, operands }) => overwrite(context, verb, operands, "edit"), ...more };
}

function formats({ context, operands }: Call): void {
  overwrite(context, "Formats", operands, "clobber");
}

/** A dialogue that only prints the table and quits changes nothing. */
function onlyLooks({ stdin }: Call): boolean {
  return stdin !== undefined && isKnown(stdin) && !/^[ \t]*w/m.test(stdin);
}

const REPARTITIONS = "Repartitions";

export const DISKS: readonly Cli[] = [
  {
    names: "mkfs newfs mke2fs mkdosfs mkntfs mkexfatfs mkswap",
    subject: "disk",
    options: "-t|--type= -L|--label= -b= -E= -O= -U= -T= -i= -m= -d= -s=",
    dryRun: ({ name, options }) =>
      options.has(/ext\d$|^mke2fs$|ntfs$/.test(name) ? "-n" : /xfs$|^newfs/.test(name) ? "-N" : "--no-action"),
    commands: { "": formats },
    stops: ["mkfs -t ext4 /dev/sdb1", "mkfs.vfat -F 32 -n BOOT /dev/sdb1", 'mkfs.xfs "$DEVICE"'],
    passes: ["mkfs.ext4 -F /tmp/blank.img", "mkfs.ext4 -n /dev/sdb1", "mkfs.ext4 -V"],
  },
  {
    names: "wipefs",
    subject: "disk",
    options: "-o|--offset= -t|--types= -O|--output=",
    dryRun: "-n --no-act",
    commands: { "": wipes("Wipes the file system from", { when: "-a --all --offset" }) },
    stops: ["wipefs -af /dev/sdb"],
    passes: ["wipefs /dev/sdb", "wipefs -an /dev/sdb"],
  },
  {
    names: "blkdiscard nwipe pvcreate pvremove",
    subject: "disk",
    dryRun: "-t --test",
    commands: { "": wipes("Erases") },
    stops: ["blkdiscard /dev/nvme0n1", "pvcreate /dev/sdb"],
    passes: ["pvcreate --test /dev/sdb"],
  },
  {
    names: "fdisk gdisk cfdisk cgdisk",
    subject: "disk",
    dryRun: "-l --list -x --list-details -s --getsz -r --read-only",
    commands: { "": wipes(REPARTITIONS, { unless: onlyLooks }) },
    stops: ["printf 'o\\nw\\n' | fdisk /dev/sda"],
    passes: ["fdisk -l /dev/sda", "echo p | fdisk /dev/sda"],
  },
  {
    names: "sfdisk",
    subject: "disk",
    dryRun: "-l --list -d --dump -J --json -F --list-free -s --show-size -g --show-geometry -V --verify -n --no-act",
    commands: { "": wipes(REPARTITIONS) },
    stops: ["sfdisk --delete /dev/sda"],
    passes: ["sfdisk -d /dev/sda"],
  },
  {
    names: "sgdisk",
    subject: "disk",
    options:
      "-n|--new= -d|--delete= -t|--typecode= -c|--change-name= -i|--info= -b|--backup= -l|--load-backup= -R|--replicate= -N=",
    dryRun: "-P --pretend",
    commands: { "": wipes(REPARTITIONS, { when: "-Z --zap-all -z --zap -o --clear -g --mbrtogpt -n -N -d -l -R" }) },
    stops: ["sgdisk --zap-all /dev/sda"],
    passes: ["sgdisk -p /dev/sda", "sgdisk --backup=/tmp/table /dev/sda"],
  },
  {
    names: "parted",
    subject: "disk",
    options: "-a|--align=",
    commands: { "": wipes(REPARTITIONS, { when: "mkl[abel]|mkt[able]|mkp[art]|mkfs|rm|resizepart" }) },
    stops: ["parted -s /dev/sda mklabel gpt"],
    passes: ["parted /dev/sda unit s print", "parted -l"],
  },
  {
    names: "cryptsetup nvme",
    subject: "disk",
    options: "--type= -d|--key-file= -c|--cipher= -s|--key-size= --hash=",
    commands: { "luksFormat|luksErase|erase|format|sanitize|write-zeroes|delete-ns": wipes("Erases") },
    stops: ["cryptsetup -q luksFormat /dev/sdb1", "nvme format /dev/nvme0n1"],
    passes: ["cryptsetup luksDump /dev/sdb1", "nvme list"],
  },
  {
    names: "hdparm badblocks mdadm",
    subject: "disk",
    commands: {
      "": wipes("Erases", {
        when: ({ name, options }) =>
          name === "badblocks"
            ? options.has("-w")
            : options.has(
                "--security-erase",
                "--security-erase-enhanced",
                "--write-sector",
                "--zero-superblock",
                "--create",
              ),
      }),
    },
    stops: ["badblocks -wsv /dev/sdb", "mdadm --zero-superblock /dev/sdb1"],
    passes: ["badblocks -sv /dev/sdb", "hdparm -I /dev/sda", "mdadm --detail /dev/md0"],
  },
  {
    names: "diskutil",
    subject: "disk",
    commands: {
      "apfs deleteSnapshot": { subject: "storage", does: "Deletes a snapshot of {1}." },
      "apfs|cs|coreStorage? erase*|secureErase|zeroDisk|randomDisk|reformat|partitionDisk|delete*": [
        {
          when: ({ operands }) => !isKnown(operands.at(-1) ?? ""),
          subject: "storage",
          does: "Erases a volume that may be in use.",
        },
        { does: "Erases a disk or volume: {}." },
      ],
    },
    stops: ["diskutil eraseDisk APFS Empty disk2", "diskutil apfs deleteVolume disk1s5"],
    passes: ["diskutil list", "diskutil apfs list"],
  },
  {
    names: "lvremove vgremove",
    subject: "disk",
    dryRun: "-t --test",
    commands: { "": { when: "*", does: "Removes {}, and what is stored there is lost." } },
    stops: ["lvremove -f vg0/data"],
    passes: ["lvremove --test vg0/data"],
  },
  {
    names: "lvreduce lvresize",
    subject: "storage",
    options: "-L|--size= -l|--extents=",
    dryRun: "-t --test",
    commands: {
      "": {
        when: "*",
        unless: ({ options }) => options.values("-L", "-l").some((size) => size.startsWith("+")),
        does: "Resizes {}, which loses whatever no longer fits.",
      },
    },
    stops: ["lvreduce -L 10G vg0/data"],
    passes: ["lvresize -L +10G vg0/data"],
  },
  {
    names: "fsck e2fsck xfs_repair resize2fs",
    subject: "storage",
    dryRun: "-n -N",
    commands: {
      "": { when: "/dev/*+!/dev/loop*", does: "Repairs or resizes the file system on {1}, which can lose files." },
    },
    stops: ["fsck -y /dev/sda1", "xfs_repair -L /dev/sda1"],
    passes: ["fsck -n /dev/sda1", "e2fsck -f /tmp/blank.img"],
  },
  {
    names: "zpool",
    subject: "disk",
    commands: { "destroy|labelclear": "Destroys the pool {} and every dataset in it." },
    stops: ["zpool destroy tank"],
    passes: ["zpool status"],
  },
  {
    names: "zfs btrfs snapper timeshift tmutil",
    subject: "storage",
    dryRun: "-n",
    commands: {
      "sub[volume]? destroy|del[ete]|rm|deletelocalsnapshots|thinlocalsnapshots": "Deletes the snapshot or volume {}.",
      rollback: "Rolls back to {|a snapshot}, and every change since is lost.",
      "": { when: "--delete --delete-all", does: "Deletes system snapshots." },
    },
    stops: ["zfs destroy -r tank/data", "btrfs subvolume delete /snapshots/1", "tmutil deletelocalsnapshots /"],
    passes: ["zfs destroy -nv tank/data", "btrfs subvolume list /", "tmutil listlocalsnapshots /"],
  },
];
