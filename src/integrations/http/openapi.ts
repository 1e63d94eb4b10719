import { toJsonSchema } from "@valibot/to-json-schema";
import { VERSION } from "../../common/version.ts";
import type { Route } from "./routes.ts";
import { errorReply, type Schema } from "./schemas.ts";

function content(schema: Schema<unknown>): object {
  const { $schema: _, ...described } = toJsonSchema(schema, {
    target: "draft-2020-12",
    typeMode: "input",
    // The only custom schema is "any object".
    overrideSchema: ({ valibotSchema }) => (valibotSchema.type === "custom" ? { type: "object" } : undefined),
  });
  return { content: { "application/json": { schema: described } } };
}

function operation({ method, path, name, summary, isPublic, body, reply }: Route): object {
  return {
    operationId: name,
    summary,
    security: isPublic ? [] : [{ token: [] }],
    parameters: path.endsWith("{id}") ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }] : [],
    requestBody: body && { required: true, ...content(body) },
    responses: {
      [method === "DELETE" ? 204 : 200]: { description: "Done.", ...(reply && content(reply)) },
      default: { description: "Nothing was decided, so the call must not run.", ...content(errorReply) },
    },
  };
}

export function describeApi(routes: readonly Route[]): object {
  return {
    openapi: "3.1.0",
    info: { title: "agent-shield", version: VERSION },
    paths: Object.fromEntries(routes.map((route) => [route.path, { [route.method.toLowerCase()]: operation(route) }])),
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
