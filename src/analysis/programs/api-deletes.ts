import type { Context } from "../context.ts";
import type { Request } from "../network.ts";

export function noteApiDeletes(_context: Context, _request: Request, _host: string): void {}
