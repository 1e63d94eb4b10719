// Key-value, document, graph and time-series stores.
import { readFile } from "../../files.ts";
import { DATA_TOOLS } from "./data-tools.ts";
import type { Call, Cli } from "./define.ts";
import { sqlFrom } from "./sql/clients.ts";
import { BACK_UP_FIRST, DATABASE, revealStatements, runSql } from "./sql/session.ts";
import { listEverything, namesEverything } from "./sweeps.ts";

/** Quoted text and comments, in JavaScript and Cypher alike. An unclosed one runs to the end. */
const TEXT = /"(?:[^"\\]|\\.?)*"?|'(?:[^'\\]|\\.?)*'?|\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gs;
const MONGO_WIPES: readonly (readonly [RegExp, string])[] = [
  [/\bdropDatabase ?[(:]/, "Drops a MongoDB database."],
  [/\.drop ?\(|runCommand ?\( ?\{ ?drop ?:/, "Drops a MongoDB collection."],
  [/\.(?:deleteMany|remove) ?\( ?(?:\{ ?\} ?)?[,)]/, "Deletes every document in a MongoDB collection."],
  [/\.updateMany ?\( ?\{ ?\} ?,/, "Overwrites values in every document of a MongoDB collection."],
  [/\.drop(?:All)?(?:User|Role)s? ?\(/, "Drops MongoDB users or roles."],
];

function codeOnly({ context, stdin = "" }: Call, scripts: readonly string[]): string {
  return revealStatements(context, [...scripts, stdin].join(";\n"))
    .replace(TEXT, (text) => (text[0] === "/" ? " " : /^.\w+.$/.test(text) ? text : '""'))
    .replace(/\[["'](\w+)["']\]/g, ".$1")
    .replace(/(["'])\w+\1(?!:)/g, '""')
    .replace(/["'](\w+)["']:/g, "$1:")
    .replace(/\s+/g, " ");
}

function runMongoScript(call: Call): void {
  const { context, options, operands } = call;
  const files = [...options.values("--file"), ...operands.filter((operand) => /\.[cm]?js$/.test(operand))];
  const code = codeOnly(call, [...options.values("--eval"), ...files.map((file) => readFile(context, file))]);
  const wipe = MONGO_WIPES.find(([pattern]) => pattern.test(code));
  if (wipe) context.alter("database", wipe[1], BACK_UP_FIRST);
}

function wipesGraph(call: Call): boolean {
  const files = call.options.values("--file").map((file) => readFile(call.context, file));
  return codeOnly(call, [...call.operands, ...files])
    .split(";")
    .some(
      (query) =>
        /\b(?:DROP|REPLACE) DATABASE\b/i.test(query) ||
        (/\bDELETE \w/i.test(query) && !/\bWHERE\b|\{ ?\w+ ?:/i.test(query)),
    );
}

function flushesFromInput({ context, stdin = "" }: Call): boolean {
  return /^[ \t]*"?flush(?:all|db)\b/im.test(revealStatements(context, stdin));
}

function scriptSweeps({ operands: [script = ""] }: Call): boolean {
  return (
    /call\(\s*['"]flush/i.test(script) ||
    (/['"](?:keys|scan)['"]/i.test(script) && /['"](?:del|unlink)['"]/i.test(script))
  );
}

export const NOSQL: readonly Cli[] = [
  {
    ...DATABASE,
    names: "redis-cli valkey-cli keydb-cli iredis",
    options: `-h= -p= -s= -a|--pass= -u= -n= -r= -i= -d= -t= --user= --pattern= --count= --cacert= --cert= --key= --sni=
      --cluster== --eval= --rdb=`,
    commands: {
      flushall: "Deletes every key in every Redis database on {-h|the server}.",
      flushdb: "Deletes every key in the Redis database on {-h|the server}.",
      shutdown: { subject: "service", does: "Stops the Redis server." },
      "ft.dropindex": { when: "dd", does: "Deletes the index {1} with its documents." },
      "xtrim * maxlen 0": "Empties a Redis stream.",
      swapdb: "Swaps the contents of two Redis databases.",
      "function flush": "Deletes every function library in Redis.",
      "acl deluser": "Deletes the Redis user {}.",
      "config get": { when: "requirepass|masterauth|primaryauth", prints: "the Redis password" },
      "cluster reset|flushslots": "Resets the Redis cluster node.",
      "replicaof|slaveof": { unless: "no", does: "Replaces this server's data with that of {1}." },
      "del|unlink": { when: namesEverything, does: "Deletes every key that a search finds." },
      eval: { when: scriptSweeps, does: "Runs a script that deletes keys in bulk." },
      keys: listEverything,
      "": [
        { when: "--cluster=del-node", does: "Removes a node from the Redis cluster." },
        { when: "--scan", run: listEverything },
        { when: flushesFromInput, does: "Deletes every key in Redis." },
      ],
    },
    stops: [
      "redis-cli -n 2 FlushDB async",
      "echo flushall | redis-cli",
      "redis-cli keys '*' | xargs redis-cli del",
      "valkey-cli config get requirepass",
      "valkey-cli function flush",
      "valkey-cli --cluster del-node cache:7000 abc",
    ],
    passes: [
      "redis-cli get flushall",
      "redis-cli del session:1",
      "redis-cli -h cache ping",
      "valkey-cli config get maxmemory",
      "valkey-cli script flush",
    ],
  },
  {
    ...DATABASE,
    names: "mongosh mongo",
    packages: { npm: "mongosh" },
    options: "--eval= -f|--file= --host= --port= -u|--username= -p|--password=",
    commands: { "": runMongoScript },
    stops: [
      "mongosh shop --eval 'db.dropDatabase()'",
      `mongosh --eval 'db["a"]["drop"]()'`,
      "mongosh <<< 'db.getCollection(\"a\").deleteMany({ })'",
    ],
    passes: [
      "mongosh --eval 'db.a.deleteMany({ id: 1 })'",
      "mongosh --eval 'db.log.find({ text: \"db.a.drop()\" })'",
      "mongosh --eval 'db.a.dropIndex(\"b\")'",
    ],
  },
  {
    ...DATABASE,
    names: "mongorestore mongoimport",
    options: "-h|--host= --mode=",
    dryRun: "--dryRun",
    commands: {
      "": [
        { when: "--drop", does: "Drops the MongoDB collections before loading over them." },
        { when: "--mode=delete", does: "Deletes every MongoDB document that matches one in the input." },
      ],
    },
    stops: ["mongorestore --drop dump/", "mongoimport --mode delete -c users gone.json"],
    passes: ["mongorestore dump/", "mongorestore --drop --dryRun dump/"],
  },
  {
    ...DATABASE,
    names: "mongofiles",
    options: "-h|--host= -d|--db=",
    commands: { "*://*? delete|delete_id": "Deletes {} from GridFS." },
    stops: ["mongofiles -d shop delete logo.png"],
    passes: ["mongofiles -d shop list"],
  },
  {
    ...DATABASE,
    names: "etcdctl",
    options:
      "--endpoints= --user= --cacert= --cert= --key= --password= -w|--write-out= --command-timeout= --dial-timeout=",
    commands: {
      "del * *": "Deletes a range of etcd keys.",
      compaction: "Discards etcd's history before the revision {1}.",
      "auth disable": "Opens etcd to everyone who can reach it.",
      "del|rm": { when: "--prefix --from-key --recursive -r", does: "Deletes every etcd key under {1|the root}." },
      "member|user|role remove|delete": "Runs {command} on {}.",
    },
    stops: ["etcdctl del '' --prefix", "etcdctl del a z", "etcdctl auth disable"],
    passes: ["etcdctl get / --prefix", "etcdctl del /lock", "etcdctl del /lock -w json"],
  },
  {
    ...DATABASE,
    names: "cypher-shell",
    options: "-a|--address= -u|--username= -p|--password= -d|--database= -f|--file=",
    commands: { "": { when: wipesGraph, does: "Deletes every node that matches, with no filter, or a whole graph." } },
    stops: ["cypher-shell -u neo4j 'MATCH (n) DETACH DELETE n'"],
    passes: ["cypher-shell 'MATCH (n {id: 1}) DELETE n'", "cypher-shell 'MATCH (n) RETURN count(n)'"],
  },
  {
    ...DATABASE,
    names: "neo4j-admin",
    commands: { "": { when: "--overwrite-destination", does: "Replaces a Neo4j database." } },
    stops: ["neo4j-admin database load neo4j --overwrite-destination=true"],
    passes: ["neo4j-admin database info"],
  },
  {
    ...DATABASE,
    names: "influx influxdb3",
    options: "-execute= -host= -database=",
    singleDash: true,
    commands: {
      "*? delete": "Runs {command}, which deletes InfluxDB data.",
      "": sqlFrom("other", { text: "-execute" }),
    },
    stops: ["influx bucket delete -n metrics", "influx -execute 'DROP MEASUREMENT cpu'"],
    passes: ["influx bucket list"],
  },
  {
    ...DATABASE,
    names: "nodetool couchbase-cli",
    options: "-h|--host= -p|--port=",
    commands: {
      "decommission|removenode|assassinate|clearsnapshot|bucket-delete|bucket-flush":
        "Runs {command}, which removes stored data.",
    },
    stops: ["nodetool -h db decommission", "couchbase-cli bucket-flush --bucket shop"],
    passes: ["nodetool status"],
  },
  {
    ...DATABASE,
    names: "dolt",
    commands: {
      "table rm": "Drops the table {}.",
      sql: {
        options: "-q|--query=",
        run: ({ context, options, stdin = "" }) => runSql(context, "mysql", [...options.values("-q"), stdin]),
      },
    },
    stops: ["dolt sql -q 'drop database shop'"],
    passes: ["dolt sql -q 'show tables'"],
  },
  ...DATA_TOOLS,
];
