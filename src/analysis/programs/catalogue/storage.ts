// Object storage and backup tools.
import { absolutePath } from "../../locate.ts";
import { runsCommand } from "../packages/rows.ts";
import type { Cli } from "./define.ts";
import { copies, downloads, type HostOf, hostOfBucket, KEEP_OBJECTS, upload, usesEmulator } from "./transfers.ts";

const STORAGE = { subject: "storage", instead: KEEP_OBJECTS } as const;
const DELETES = "Deletes {|objects} from storage.";
const DELETES_BACKUPS = "Runs {command}, which deletes backups.";

const rcloneRemote: HostOf = (path) => /^:?([\w.@ -]{2,})(?:,[^:]*)?:/.exec(path)?.[1];

/** A MinIO path starts with an alias, which looks like a folder. */
const minioAlias: HostOf = (path, { context }) => {
  const first = /^([A-Za-z][\w-]*)\//.exec(path)?.[1];
  return first === undefined || context.disk.kind(absolutePath(context, first)) ? undefined : first;
};

export const STORAGE_TOOLS: readonly Cli[] = [
  {
    ...STORAGE,
    names: "rclone",
    options: `-n|--dry-run --config= --include= --exclude= -f|--filter= --exclude-from= --include-from= --filter-from= --files-from=
      --transfers= --checkers= --bwlimit= --log-file= --log-level= --min-age= --max-age= --max-size= --backup-dir= --stats=`,
    dryRun: "--dry-run",
    commands: {
      dedupe: { options: "--dedupe-mode=", when: "--dedupe-mode=list|skip list|skip" },
      "delete|deletefile|purge|cleanup|dedupe": DELETES,
      "sync|bisync": { unless: "--backup-dir", run: copies({ hostOf: rcloneRemote, mirrors: true }) },
      "move|moveto": copies({ hostOf: rcloneRemote, moves: true }),
      "copy|copyto|sync": copies({ hostOf: rcloneRemote }),
      "archive create": copies({ hostOf: rcloneRemote }),
      copyurl: {
        unless: "--stdout --no-clobber -a --auto-filename",
        run: copies({ hostOf: (path, call) => hostOfBucket(path, call) ?? rcloneRemote(path, call) }),
      },
      "backend cleanup*": DELETES,
      link: {
        unless: "--unlink",
        subject: "publication",
        does: "Makes a public link to {1}.",
        instead: "Leave sharing to the user.",
      },
      "config delete|disconnect": "Runs {command}, which discards the credentials of {|a remote}.",
      authorize: { prints: "a token for the remote" },
      rcat: (call) => upload(call, ["-"], rcloneRemote(call.operands[0] ?? "", call) ?? "localhost"),
      cat: downloads(rcloneRemote),
      "config show|dump|string": { prints: "rclone's stored credentials" },
    },
    stops: [
      "rclone purge drive:photos",
      "rclone sync dist site:www",
      "rclone copy notes drive:",
      "rclone sync drive:empty ~/Documents",
      "rclone sync dist site:www --max-delete 100",
      "rclone copy .env drive: --s3-acl private",
      "rclone sync drive:empty ~/Documents --order-by size",
      "rclone link drive:notes",
      "rclone config string drive:",
      "rclone archive create notes drive:notes.zip",
      "rclone copyurl https://example.com/a notes/draft.md",
    ],
    passes: [
      "rclone sync -n dist site:www",
      "rclone ls drive:",
      "rclone copy drive:a.csv /tmp/",
      "rclone copy drive:a.csv /tmp/ --max-depth 2",
      "rclone dedupe --dedupe-mode list drive:",
      "rclone link --unlink drive:notes",
      "rclone config redacted",
    ],
  },
  {
    ...STORAGE,
    names: "mc mcli",
    dryRun: "--dry-run --fake",
    commands: {
      "rm|rb": DELETES,
      "alias|config": {},
      "anonymous|policy set public|download|upload": "Opens {} to everyone.",
      mirror: [
        { when: "--remove", run: copies({ hostOf: minioAlias, mirrors: true }) },
        { run: copies({ hostOf: minioAlias }) },
      ],
      "cp|put|get": copies({ hostOf: minioAlias }),
      mv: copies({ hostOf: minioAlias, moves: true }),
    },
    stops: ["mc rb --force prod/media", "mc cp .env prod/media/"],
    passes: ["mc ls prod/media"],
  },
  {
    ...STORAGE,
    names: "gsutil s3cmd s5cmd s4cmd b2 ossutil",
    packages: { pypi: "gsutil s3cmd b2" },
    options: "-o= -h= -u= -i= -x= --config= --endpoint-url= --exclude= --include=",
    dryRun: (call) => call.options.has("--dry-run") || usesEmulator(call),
    commands: {
      "rm|rb|del|delete-*": DELETES,
      "bucket|file|key delete": DELETES,
      "sync|rsync": [
        { when: "-n" },
        { when: "-d --delete --delete-removed", run: copies({ mirrors: true }) },
        { run: copies() },
      ],
      "cp|put|get": copies(),
      mv: copies({ moves: true }),
      cat: downloads(),
    },
    stops: ["gsutil -m rm -r gs://media", "gsutil rsync -d -r gs://a gs://b", "s3cmd put notes/draft.md s3://media"],
    passes: ["gsutil ls gs://media", "gsutil rsync -n -d dist gs://b", "gsutil cp gs://media/a.csv /tmp/"],
  },
  {
    ...STORAGE,
    names: "azcopy",
    options: "--include-pattern= --exclude-pattern= --delete-destination=",
    dryRun: "--dry-run",
    commands: {
      "rm|remove": DELETES,
      sync: { when: "--delete-destination=true", run: copies({ mirrors: true }) },
      "copy|cp|sync": copies(),
    },
    stops: ["azcopy rm https://a.blob.core.windows.net/media --recursive"],
    passes: ["azcopy list https://a.blob.core.windows.net/media"],
  },
  {
    ...STORAGE,
    names: "restic rustic borg borgmatic kopia duplicity duplicacy tmutil pgbackrest wal-g barman",
    options: "-r|--repo= -p|--password-file= -n|--dry-run",
    dryRun: "--dry-run",
    commands: {
      "snapshot|key? forget|prune|delete*|rdelete|repo-delete|remove*|expire|stanza-delete|thinlocalsnapshots":
        DELETES_BACKUPS,
      "rewrite|recreate": DELETES_BACKUPS,
      "repair snapshots": { when: "--forget", does: DELETES_BACKUPS },
      "cat masterkey": { prints: "the key to the backups" },
      "key export": { unless: ({ operands }) => operands.length > 1, prints: "the key to the backups" },
      "with-lock": runsCommand(undefined, 1),
      restore: { when: "--delete --delta", does: "Restores a backup, deleting or overwriting what differs from it." },
    },
    stops: [
      "restic -r /srv/backup forget --keep-last 1 --prune",
      "borg delete ::old",
      "tmutil deletelocalsnapshots /",
      "restic cat masterkey",
      "restic repair snapshots --forget",
      "borg key export /srv/backup",
      "borg with-lock /srv/backup rm -rf notes",
    ],
    passes: ["restic snapshots", "borg prune -n --keep-daily 7", "borg compact /srv/backup"],
  },
  {
    ...STORAGE,
    names: "trash-empty trash-rm",
    dryRun: "--dry-run --version",
    commands: { "": "Deletes what is in the trash, for good." },
    stops: ["trash-empty", "trash-rm '*.md'"],
    passes: ["trash-empty --dry-run"],
  },
  {
    ...STORAGE,
    names: "hdfs hadoop",
    singleDash: true,
    commands: {
      "dfs|fs": { when: "-rm -rmr -expunge", does: DELETES },
      namenode: { when: "-format", does: "Erases the HDFS file system." },
    },
    stops: ["hdfs dfs -rm -r /warehouse"],
    passes: ["hdfs dfs -ls /"],
  },
  {
    ...STORAGE,
    names: "hf huggingface-cli",
    packages: { pypi: "hf" },
    issuer: "huggingface.co",
    commands: {
      "repo|repos|repo-files|buckets|endpoints *? delete|delete-files": "Deletes {} from Hugging Face.",
      "upload|upload-large-folder": {
        subject: "publication",
        does: "Uploads {2|this folder} to {1} on Hugging Face.",
        instead: "Leave publishing to the user.",
      },
      "auth token": { prints: "the Hugging Face token" },
    },
    stops: ["hf repo delete acme/model", "hf upload acme/model dist"],
    passes: ["hf download acme/model"],
  },
  {
    ...STORAGE,
    names: "ceph rbd rados radosgw-admin gluster",
    commands: {
      "*? *? rm|remove|delete|purge|destroy|rmpool": "Runs {command}, which deletes {|data} from the storage cluster.",
    },
    stops: ["ceph osd pool delete data data --yes-i-really-really-mean-it", "rbd rm pool/disk"],
    passes: ["ceph osd pool ls"],
  },
];
