/** A test that a line passed on its way, such as a `grep` pattern. */
export interface LineFilter {
  /** JavaScript regular expression source. */
  readonly pattern: string;
  readonly ignoreCase: boolean;
  readonly inverted: boolean;
  /** Only the part that matches goes on, as with `grep -o`. */
  readonly onlyMatch?: boolean;
  /** The lines around a match go on too, as with `grep -C`. */
  readonly withNeighbours?: boolean;
}

/** Which files under a folder a recursive read takes in. */
export interface TreeScope {
  readonly hidden: boolean;
  /** Whether files that git ignores are read. */
  readonly ignored: boolean;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

type Source =
  | { readonly kind: "network"; readonly host: string }
  | { readonly kind: "decoded" }
  /** It is `committed` when it is the version that git has, without the edits on disk. */
  | { readonly kind: "file"; readonly path: string; readonly tree?: TreeScope; readonly committed?: boolean }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "environment" }
  /** The contents of a database, in bulk. `program` is what read them. */
  | { readonly kind: "records"; readonly program: string }
  /** A secret that a program hands out, as `gh auth token` does. `issuer` is the domain that it belongs to. */
  | { readonly kind: "credential"; readonly name: string; readonly issuer?: string };

/** Where a piece of data came from. Whether that makes it secret or untrusted is for the rules to say. */
export type Origin = Source & {
  readonly filters?: readonly LineFilter[];
  /** The data derives from the source but is not known to show it, as with an unknown program's output. */
  readonly opaque?: boolean;
  /** It stands in curl's trace of a request, on the lines for the header of this name. */
  readonly header?: string;
};
