// Message queues and job systems.
import type { Cli } from "./define.ts";

const QUEUE = { subject: "database", instead: "Check what is waiting in it first." } as const;
const DISCARDS = "Runs {command}, which discards {|queued messages or their queues}.";

export const QUEUES: readonly Cli[] = [
  {
    ...QUEUE,
    names: ["topics", "consumer-groups", "delete-records", "streams-application-reset", "storage"]
      .map((tool) => `kafka-${tool} kafka-${tool}.sh`)
      .join(" "),
    options: "--topic= --group= --bootstrap-server=",
    dryRun: "--dry-run",
    commands: {
      format: "Formats Kafka's storage.",
      "": [
        {
          when: "--delete --delete-offsets --offset-json-file --application-id",
          does: "Deletes Kafka data {--topic} {--group}.",
        },
        {
          when: "--reset-offsets+--execute",
          does: "Moves the offsets of {--group|a group}, so messages are skipped or repeated.",
        },
      ],
    },
    stops: [
      "kafka-topics.sh --bootstrap-server k:9092 --delete --topic orders",
      "kafka-consumer-groups --reset-offsets --to-latest --execute",
    ],
    passes: ["kafka-topics --list", "kafka-consumer-groups --reset-offsets --to-latest"],
  },
  {
    ...QUEUE,
    names: "rabbitmqctl rabbitmqadmin",
    options: "-n|--node= -p|--vhost= -H|--host= -u|--username=",
    commands: {
      "*? reset|force_reset|purge*|delete*|forget_cluster_node": DISCARDS,
      "stop|stop_app|shutdown": { subject: "service", does: "Stops the message broker." },
    },
    stops: ["rabbitmqctl -p shop purge_queue orders", "rabbitmqadmin delete queue name=orders"],
    passes: ["rabbitmqctl list_queues"],
  },
  {
    ...QUEUE,
    names: "nats rpk kaf kafkactl pulsar-admin temporal",
    options: "-s|--server= --context= --brokers=",
    commands: {
      "context|ctx|profile|config|env|pub|publish|request|req": {},
      "operator nexus endpoint delete": "Deletes the Nexus endpoint.",
      "operator search-attribute remove": "Removes a search attribute from the namespace.",
      "workflow reset": "Ends the workflow's run, and repeats it from an earlier point.",
      "*? *? rm|del|delete|delete-version|purge|trim-prefix|truncate|clear-backlog|terminate": DISCARDS,
    },
    stops: [
      "nats stream purge ORDERS -f",
      "rpk topic delete orders",
      "temporal operator nexus endpoint delete --name pay",
      "temporal workflow reset -w order-1",
    ],
    passes: ["nats stream ls", "nats pub jobs delete"],
  },
  {
    ...QUEUE,
    names: "celery rq",
    packages: { pypi: "celery rq" },
    options: "-A|--app= -b|--broker= --workdir=",
    commands: { "purge|empty": DISCARDS, worker: { when: "--purge --discard", does: "Discards every waiting task." } },
    stops: ["celery -A shop purge -f", "rq empty --all"],
    passes: ["celery -A shop worker"],
  },
];
