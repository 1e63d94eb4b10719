import { describe } from "vitest";
import { createProject } from "../../../support/project.ts";

const scripts = {
  "db:reset": "node scripts/database.js",
  "db:reset:test": "node scripts/database.js",
  "db:seed": "node scripts/database.js",
  "db:drop": "echo ask the team",
  fresh: "prisma migrate reset --force",
};
const project = createProject({
  committed: {
    "package.json": JSON.stringify({ scripts }),
    "scripts/database.js": 'import("../src/db.js").then((db) => db.main());\n',
    Makefile: "drop-db:\n\tnode scripts/database.js\n",
  },
});

describe("a task that hands over to a program is judged by its name", () => {
  project.expectVerdicts({
    ask: ["npm run db:reset", "pnpm db:reset", "make drop-db"],
    allow: ["npm run db:reset:test", "npm run db:seed", "npm run db:drop"],
  });
});

describe("a script in a container is taken to be the project's own", () => {
  project.expectVerdicts({
    ask: ["docker compose exec app npm run fresh", "docker exec app yarn db:wipe", "docker exec app make db-reset"],
    allow: ["docker compose exec app npm run db:seed", "docker exec app npm run db:drop", "docker exec app make test"],
  });
});
