// Recognises the HTTP requests that delete something: by method, by address, in GraphQL or in SQL.
import { nameSome } from "../../common/display.ts";
import { isLoopback } from "../../common/hosts.ts";
import type { Context } from "../context.ts";
import type { Request } from "../network.ts";
import { runSql } from "./catalogue/sql/session.ts";

const INSTEAD = "Read the resource first, and check that it is the one you mean.";
const DELETING =
  /(?:^|_)(?:delete|destroy|drop|purge|truncate|wipe|terminate|erase|remove|flush(?:all|db)?|nuke|teardown)(?:_|$)/;
/** Of a password or a filter these lose nothing, so they count only beside a word for stored data. */
const EMPTYING = /(?:^|_)(?:reset|clear|empty|reinit(?:ialize)?|recreate|reseed)(?:_|$)/;
const STORED =
  /(?:^|_)(?:db|databases?|data|all|everything|factory|tables?|queues?|collections?|buckets?|ind(?:ex|ices)|tenants?)(?:_|$)/;
const SETTING =
  /(?:^|_)(?:password|filters?|limits?|counters?|stats|metrics|errors?|alerts?|notifications?|connections?|pool)(?:_|$)/;
/** A GET is a page to read, unless it is under one of these or confirms itself. */
const CONTROL_PATH = /^(?:\/api)?(?:\/v\d+)?\/_?(?:admin|internal|debug|maintenance)\/[^.]*(?:\.php)?$/;
const CONFIRMED = /(?:^|&)(?:confirm|force)=(?:true|yes|1)(?:&|$)/;
const ACTION_FIELD = /^\s*\{[^{[]{0,500}?"(?:action|method|op|operation|command|cmd)"\s*:\s*"([\w.:-]{1,80})"/;
/** Things that are put back with one click, and caches. */
const SLIGHT =
  /(?:^|_)(?:reactions?|assignees|requested_reviewers|labelable|issues_\d+_labels|star|upvote|caches?|scroll|pit|logout)(?:_|$)/;
const METHOD_OVERRIDE =
  /^x-(?:http-)?method(?:-override)?: *delete\b|(?:^|[?&])_method=delete\b|"_method" *: *"delete"/im;
const NAMED_ACTION = /(?:^|[?&])action=(\w+)|^x-amz-target: *\w+\.(\w+)/im;
/** The default ports of Elasticsearch, CouchDB, Qdrant, Meilisearch, Typesense, ArangoDB, Solr, RabbitMQ and Milvus. */
const STORE_PORT = /^(?:9200|5984|6333|7700|8108|8529|8983|15672|19530)$/;
/** Weaviate and Chroma use ports that any dev server may have, so their addresses tell them apart. */
const STORE_PATH = /^\/v1\/schema\/\w+$|^\/api\/v[12]\/(?:tenants\/[^/]+\/databases\/[^/]+\/collections\/[^/]+)$/;
const ONE_RECORD = /\/(?:_doc|documents|document|points)\/[^/]/;
const SQL_ADDRESS = /(?:^|\/)(?:_?sql|query|exec|execute|statements?|raw)\/?$|^\/?$/;
const GRAPHQL_TOKEN = /""".*?(?:"""|$)|"(?:[^"\\]|\\.?)*"?|#[^\n]*|\w+(?:\s*:)?|[{}()]/gs;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/\W/g, "_")
    .toLowerCase();
}

function deletes(name: string): boolean {
  const words = snakeCase(name);
  const empties = EMPTYING.test(words) && STORED.test(words) && !SETTING.test(words);
  return (empties || DELETING.test(words)) && !SLIGHT.test(words);
}

/** The verb is the last step, or stands before an id. Its noun may be up to two steps earlier. */
function pathDeletes(path: string): boolean {
  const steps = path.split("/").filter(Boolean).slice(-4);
  if (/^(?:\d+|[\da-f-]{20,}|all|\P{ASCII})$/u.test(steps.at(-1) ?? "") && deletes(steps.at(-2) ?? "")) return true;
  const last = steps.at(-1) ?? "";
  if (!DELETING.test(snakeCase(last)) && SETTING.test(snakeCase(steps.at(-2) ?? ""))) return false;
  const isBare =
    /^[a-z]+$/.test(last) && (EMPTYING.test(last) || (STORED.test(last) && EMPTYING.test(steps.at(-2) ?? "")));
  return (
    deletes(last) ||
    (isBare &&
      deletes(
        steps
          .slice(-3)
          .filter((step) => !DELETING.test(step))
          .join("_"),
      ))
  );
}

function getActs(host: string, path: string, query: string): boolean {
  if (/^(?:docs?|developers?|help|support|learn)\./.test(host)) return false;
  return CONTROL_PATH.test(path) || CONFIRMED.test(query) || /(?:^|&)action=(?!purge\b)/.test(query);
}

export function noteApiDeletes(context: Context, request: Request, host: string): void {
  const { method, url, headers = "" } = request;
  if (method === undefined || method === "HEAD" || method === "OPTIONS") return;
  const [, port = "", path = "", query = ""] =
    /^(?:[\w+.-]+:\/\/)?[^/?#]*?(?::(\d+))?(\/[^?#]*)?(?:\?([^#]*))?(?:#|$)/.exec(url) ?? [];
  const body = context.placeholders.reveal(request.body ?? "");
  const isDelete = method === "DELETE" || METHOD_OVERRIDE.test(`${headers}\n${query}\n${body}`);
  if (method === "GET" && !isDelete && (isLoopback(host) || !getActs(host, path, query))) return;
  const report = (consequence: string): void => context.alter("api", consequence, INSTEAD);
  const place = `${host}${path}`;
  const queries = queriesIn(query, body);
  const lastStep = path.split("/").findLast((step) => step !== "") ?? "";

  if (lastStep === "_delete_by_query" || (path.includes("/solr/") && /<delete>|"delete" *:/.test(body))) {
    report(`Deletes every document that matches a query at ${place}.`);
  } else if (!isDelete && SQL_ADDRESS.test(path)) {
    runSql(
      context,
      "other",
      queries.filter((text) =>
        /^\s*(?:drop|truncate|delete|update|alter|begin|with|create|select|insert)\s/i.test(text),
      ),
    );
  }
  if (isLoopback(host)) {
    const isCouchDocument = port === "5984" && query.includes("rev=");
    if (
      (isDelete || lastStep === "drop") &&
      (STORE_PORT.test(port) || STORE_PATH.test(path)) &&
      !ONE_RECORD.test(path) &&
      !isCouchDocument &&
      !SLIGHT.test(snakeCase(path))
    ) {
      report(`Deletes ${path || "everything"} from the data store on port ${port}.`);
    }
    return;
  }
  const [, inQuery, inHeader] = NAMED_ACTION.exec(`${query}\n${headers}\n${body}`) ?? [];
  const actions = [inQuery ?? inHeader ?? ACTION_FIELD.exec(body)?.[1] ?? "", ...queries.flatMap(mutationsIn)].filter(
    deletes,
  );
  if (isDelete && !SLIGHT.test(snakeCase(path))) report(`Sends a delete for ${place}.`);
  else if (actions.length > 0) report(`Calls ${nameSome(actions, "action")} on ${host}.`);
  else if (lastStep !== "_delete_by_query" && pathDeletes(path)) report(`Calls ${place}, which deletes data.`);
}

/** The texts in a request that may be GraphQL or SQL. A body is not parsed as JSON, since parts of it may be unknown. */
function queriesIn(query: string, body: string): string[] {
  const inJson = [...body.matchAll(/"(?:query|sql|q|stmt|statement)"\s*:\s*"((?:[^"\\]|\\.)*)/gs)].map(
    ([, text = ""]) =>
      text.replace(/\\(u[\da-f]{4}|.)/gis, (_, escaped: string) => {
        if (escaped.length > 1) return String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
        return "nrt".includes(escaped) ? "\n" : escaped;
      }),
  );
  if (/^\s*[[{]/.test(body)) return inJson;
  const fields = new URLSearchParams(`${query}&${body}`);
  return [body, ...["query", "sql", "q"].flatMap((name) => fields.getAll(name))];
}

/** The fields that a GraphQL document's mutations call. */
function mutationsIn(document: string): string[] {
  const fields: string[] = [];
  let [braces, brackets, isMutation] = [0, 0, false];
  for (const [token] of document.includes("mutation") ? document.matchAll(GRAPHQL_TOKEN) : []) {
    if (token === "(" || token === ")") brackets += token === "(" ? 1 : -1;
    else if (brackets > 0) continue;
    else if (token === "{") braces++;
    else if (token === "}") isMutation = --braces > 0 && isMutation;
    else if (braces === 0) isMutation ||= token === "mutation";
    else if (braces === 1 && isMutation && /^\w+$/.test(token)) fields.push(token);
  }
  return fields;
}
