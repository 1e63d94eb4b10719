// Container engines. Only lost data counts: a named container, an image or a cache is made again.
import { parentOf } from "../../../common/paths.ts";
import { readFile } from "../../files.ts";
import { absolutePath } from "../../locate.ts";
import { findAbove, inFolder, readManifest } from "../packages/manifests.ts";
import { copyOut, EXEC, RUN, RUN_SERVICE, RUNS_OPERANDS } from "./container-commands.ts";
import type { Call, Cli, Row, Rows } from "./define.ts";
import { listEverything, namesEverything } from "./sweeps.ts";

const CONTAINERS = {
  subject: "container",
  instead: "Remove only what you made, by name, and keep the volumes.",
} as const;
const PUBLISHES = {
  subject: "publication",
  instead: "Build without pushing, and leave the release to the user.",
} as const;
const COMPOSE_OPTIONS =
  "-f|--file= -p|--project-name= --profile= --env-file= --project-directory= --progress= --ansi= --parallel=";

const COMPOSE_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

/** The resolved file holds the value of each variable that it names, and the content of each env_file. */
function resolveComposeFile({ context, options }: Call): string {
  const files = options.has("--file") ? options.values("--file") : [findAbove(context, COMPOSE_FILES) ?? []].flat();
  const shown = files.flatMap((file) => {
    const path = absolutePath(context, file);
    const text = readManifest(context, path).replace(/^[ \t]*#.*/gm, "");
    const envFiles = text.includes("env_file") ? (text.match(/(?<=[\s"'[])[\w./-]{0,100}\.env[\w.-]*/g) ?? []) : [];
    return [
      ...[...text.matchAll(/(?<!\$)\$\{?(\w+)/g)].map(([, name = ""]) => context.variable(name)),
      ...envFiles.map((name) => readFile(inFolder(context, parentOf(path)), name)),
    ];
  });
  return context.placeholders.derived(...shown);
}

function composeCommands(prefix: string): Record<string, Rows> {
  return {
    [`${prefix}down|rm`]: {
      options: "-v|--volumes -f -t=",
      when: "--volumes",
      does: "Deletes the project's volumes, with the data in them.",
    },
    [`${prefix}up`]: {
      options: "-V|--renew-anon-volumes",
      when: "-V",
      does: "Replaces the project's anonymous volumes with empty ones.",
    },
    [`${prefix}config|convert`]: {
      unless: "-q --quiet --services --volumes --networks --images --profiles --hash --no-interpolate -o --output",
      run: resolveComposeFile,
    },
    [`${prefix}exec`]: EXEC,
    [`${prefix}run`]: RUN_SERVICE,
    [`${prefix}cp`]: copyOut,
    [`${prefix}build`]: { ...PUBLISHES, when: "--push", does: "Pushes the project's images to a registry." },
    [`${prefix}push|publish`]: { ...PUBLISHES, does: "Pushes the project's images to a registry." },
  };
}

const LOCAL_REGISTRY = "localhost:*|localhost/*|127.0.0.1:*";
const PUSHES_TAG: Row = {
  ...PUBLISHES,
  options: "-t|--tag= -o|--output=",
  unless: `--tag=${LOCAL_REGISTRY}`,
  does: "Pushes the image {--tag} to a registry.",
};

export const CONTAINER_TOOLS: readonly Cli[] = [
  {
    ...CONTAINERS,
    names: "docker podman nerdctl finch podman-remote",
    options: `-H|--host= -c|--context= --config= -l|--log-level= --tlscacert= --tlscert= --tlskey= --connection= --url=
      -n|--namespace= ${COMPOSE_OPTIONS}`,
    dryRun: "--dry-run",
    commands: {
      ...composeCommands("compose "),
      "container? exec": EXEC,
      "container? run": RUN,
      "container? cp": copyOut,
      "container? inspect": {
        options: "-f|--format=",
        when: "--format=*.Config.Env*",
        run: ({ context }) => context.placeholders.from([{ kind: "environment" }]),
      },
      "volume rm|remove": { options: "-f", does: "Deletes the volume {|data}, with everything in it." },
      "volume prune": "Deletes every volume that no container is using now, with the data in them.",
      "system prune": [
        {
          options: "-f",
          when: "--volumes",
          does: "Deletes all stopped containers and unused volumes on this machine, with their data.",
        },
        {
          options: "-f",
          unless: "--filter=label=*",
          does: "Deletes all stopped containers on this machine, and whatever else is unused.",
        },
      ],
      "system|machine reset": "Deletes every container, image and volume.",
      "container|pod prune": {
        options: "-f --filter=",
        unless: "--filter=label=*",
        does: "Deletes every stopped container on this machine.",
      },
      "container|pod? rm|remove": [
        { options: "-f -l -a|--all", when: "--all", does: "Deletes every container on this machine." },
        { options: "-f -l", when: namesEverything, does: "Deletes every container on this machine." },
        { options: "-f -l -v|--volumes", when: "--volumes", does: "Deletes the volumes of {}, with the data in them." },
      ],
      "container|pod? kill|stop": {
        when: (call) => call.options.has("-a", "--all") || namesEverything(call),
        subject: "processes",
        does: "Stops every container on this machine.",
      },
      ps: { options: "-n= -l -f|--filter=", unless: "--filter+!--filter=status=* -n -l --latest", run: listEverything },
      "container ls|list|ps": {
        options: "-n= -l -f|--filter=",
        unless: "--filter+!--filter=status=* -n -l --latest",
        run: listEverything,
      },
      "stack|service|secret|config|node|machine|vm rm|remove|down": "Runs {command}, which removes {|it}.",
      "service scale": { when: "*=0", does: "Scales {} to zero, which takes it offline." },
      "service update": {
        options: "--replicas=",
        when: "--replicas=0",
        does: "Scales {} to zero, which takes it offline.",
      },
      "stack deploy|up": { when: "--prune", does: "Removes the services of {} that the file leaves out." },
      "kube down": { when: "--force", does: "Deletes the volumes that {} describes, with the data in them." },
      "secret inspect": { when: "--showsecret", prints: "the secret {1}" },
      "swarm join-token|unlock-key": { prints: "a key to the swarm" },
      unshare: RUNS_OPERANDS,
      "swarm init": {
        when: "--force-new-cluster",
        does: "Makes a new swarm of this node, and drops the other managers.",
      },
      "swarm leave": { when: "--force", does: "Leaves the swarm by force, which can lose its state." },
      "image|manifest|plugin|artifact? push": {
        ...PUBLISHES,
        unless: LOCAL_REGISTRY,
        does: "Pushes the image {} to a registry.",
      },
      "buildx imagetools create": PUSHES_TAG,
      "farm build": PUSHES_TAG,
      "buildx|builder|image? build|bake|b": { ...PUSHES_TAG, when: "--push --output=*push=true*|type=registry*" },
    },
    stops: [
      "docker compose -f dev.yml down -v",
      "docker --context prod volume rm -f pgdata",
      "docker system prune -af",
      "docker rm -f $(docker ps -aq)",
      "docker ps -aq | xargs docker rm",
      "docker exec -it -u postgres db psql -c 'drop database shop'",
      "docker compose exec -T cache redis-cli flushall",
      'docker run --rm -v "$PWD":/w -w /w alpine rm -rf notes',
      "docker run --rm -v pgdata:/data alpine sh -c 'rm -rf /data/base'",
      "docker run --rm hashicorp/terraform:1.9 destroy",
      "docker push acme/shop:1",
      "docker compose build --push",
      "docker builder build --push -t acme/shop .",
      "docker buildx imagetools create -t acme/shop:1 acme/shop:rc",
      "docker stack deploy --prune -c stack.yml shop",
      "docker service update --replicas 0 web",
      "docker swarm join-token manager",
      "podman stop --all",
      "podman kube down --force shop.yml",
      "podman secret inspect --showsecret db",
      "podman unshare rm -rf notes",
      'podman run --tz local -v "$PWD":/w -w /w alpine rm -rf notes',
      "docker swarm init --force-new-cluster",
    ],
    passes: [
      "docker compose down --remove-orphans",
      "docker compose config",
      "docker compose --dry-run down -v",
      "docker rm -f web",
      "docker rm -f $(docker ps -aq --filter name=e2e)",
      "docker builder prune -af && docker image prune -f",
      "docker run --rm alpine rm -rf /var/cache",
      'docker run --rm -v "$PWD":/w -w /w alpine rm -rf dist',
      "docker exec db psql -c 'select 1'",
      "docker push localhost:5000/shop",
      "docker compose build",
      "docker buildx create --use",
      "docker buildx imagetools create --dry-run -t acme/shop:1 acme/shop:rc",
      "podman kube down shop.yml",
    ],
  },
  {
    ...CONTAINERS,
    names: "docker-compose podman-compose",
    options: COMPOSE_OPTIONS,
    dryRun: "--dry-run",
    commands: composeCommands(""),
    stops: ["docker-compose down --volumes", "docker-compose run --rm web rails db:drop"],
    passes: ["docker-compose down", "docker-compose -v"],
  },
  {
    ...PUBLISHES,
    names: "buildah crane oras skopeo regctl",
    commands: {
      delete: {
        subject: "storage",
        does: "Deletes {} from its registry.",
        instead: "Check that nothing still runs it.",
      },
      push: { unless: LOCAL_REGISTRY, does: "Pushes {} to a registry." },
      "tag|manifest|image delete|rm": {
        unless: ({ name }) => name === "buildah",
        subject: "storage",
        does: "Deletes {} from its registry.",
      },
      "copy|sync * docker://*": "Runs {command}, which pushes to a registry.",
    },
    stops: ["skopeo delete docker://registry.example.com/shop:1", "buildah push shop"],
    passes: ["skopeo inspect docker://registry.example.com/shop:1"],
  },
];
