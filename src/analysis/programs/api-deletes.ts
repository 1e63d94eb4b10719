// Recognises the HTTP requests that delete something: by method, by address, in GraphQL or in SQL.
import { nameSome } from "../../common/display.ts";
import { isLoopback } from "../../common/hosts.ts";
import type { Context } from "../context.ts";
import type { Request } from "../network.ts";
import { runSql } from "./catalogue/sql/session.ts";

const INSTEAD = "Read the resource first, and check that it is the one you mean.";
const DELETING = /(?:^|_)(?:delete|destroy|drop|purge|truncate|wipe|terminate|erase|remove|flush(?:all|db)?)(?:_|$)/;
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
  return DELETING.test(words) && !SLIGHT.test(words);
}

export function noteApiDeletes(context: Context, request: Request, host: string): void {
  const { method, url, headers = "" } = request;
  if (method === undefined || method === "HEAD" || method === "OPTIONS") return;
  const [, port = "", path = "", query = ""] =
    /^(?:[\w+.-]+:\/\/)?[^/?#]*?(?::(\d+))?(\/[^?#]*)?(?:\?([^#]*))?(?:#|$)/.exec(url) ?? [];
  const body = context.placeholders.reveal(request.body ?? "");
  const isDelete = method === "DELETE" || METHOD_OVERRIDE.test(`${headers}\n${query}\n${body}`);
  if (method === "GET" && !isDelete) return;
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
  const actions = [inQuery ?? inHeader ?? "", ...queries.flatMap(mutationsIn)].filter(deletes);
  if (isDelete && !SLIGHT.test(snakeCase(path))) report(`Sends a delete for ${place}.`);
  else if (actions.length > 0) report(`Calls ${nameSome(actions, "action")} on ${host}.`);
  else if (lastStep !== "_delete_by_query" && deletes(lastStep)) report(`Calls ${place}, which deletes data.`);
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
