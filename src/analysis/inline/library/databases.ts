// Database drivers. Their statements go to the same reader as those of the command-line clients.

import { UNKNOWN } from "../../../common/unknown.ts";
import { stakeOfFile } from "../../programs/catalogue/sql/clients.ts";
import { runSql } from "../../programs/catalogue/sql/session.ts";
import type { Dialect } from "../../programs/catalogue/sql/tokens.ts";
import { thing } from "../values.ts";
import type { Handler, Table } from "./call.ts";
import { itself, write } from "./data.ts";

/** Statements are read together at the end, so that dropping a table that the script made is seen to lose nothing. */
export const connecting =
  (dialect: Dialect): Handler =>
  (call) => {
    const { context } = call;

    const statements: string[] = [];
    call.process.atExit.push(() => {
      runSql(
        context,
        dialect,
        statements,
        dialect === "sqlite" ? stakeOfFile(context, call.text(0, "database")) : undefined,
      );
    });
    return { ...thing("Database", UNKNOWN), write: (statement) => statements.push(statement) };
  };

export const DATABASE_METHODS: Table = {
  "Database.cursor Database.connect Database.begin": itself,
  "Database.execute Database.executescript Database.executemany Database.execute_batch Database.exec Database.query Database.prepare Database.run":
    (call) => write(call.self, call.text(0)),
};
