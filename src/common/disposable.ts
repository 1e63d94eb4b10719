// Names that say a tool can make the file again.

/** Each name is a regular expression for whole parts of a path, in any letter case. */
function anyOf(names: string): (path: string) => boolean {
  // Lowering both sides compiles much faster than the `i` flag does.
  const pattern = new RegExp(`(?:^|/)(?:${names.toLowerCase().trim().split(/\s+/).join("|")})(?:/|$)`);
  return (path) => pattern.test(path.toLowerCase());
}

/** A cache, a log or installed packages, wherever it lies. */
export const isCache: (path: string) => boolean =
  anyOf(String.raw`node_modules bower_components __pycache__ \.[\w-]*cache \.(?:venv|tox|nox|eggs|hypothesis|ipynb_checkpoints) [^/]+\.(?:egg|dist)-info
  \.(?:next|nuxt|output|svelte-kit|turbo|vite|angular|astro|expo|docusaurus|nyc_output|pnpm-store|gradle|terraform|dart_tool|stack-work|zig-cache)
  DerivedData Library/Caches \.npm \.m2/repository \.cargo/(?:registry|git) go/pkg/mod \.bun/install \.nuget/packages \.local/share/pnpm/store
  var/cache var/lib/apt/lists \.DS_Store Thumbs\.db nohup\.out \.coverage(?:\.[^/]+)? \.git/(?:[^/]+/)*[^/]+\.lock
  [^/]+\.(?:log(?:\.\d+)?(?:\.gz)?|py[co]|o|obj|class|tsbuildinfo|sw[po]|tmp|pid|sock|gcda|gcno|prof|pprof|profraw|cpuprofile)(?=$)`);

/** Build output, unless git tracks it. `path` is relative to the project. */
export const isBuildOutput: (path: string) => boolean =
  anyOf(String.raw`dist(?:-[\w-]+)? _?build \.build cmake-build-[\w-]+ out target obj coverage htmlcov _site venv Pods caches? \.?te?mp logs? test-results playwright-report \.playwright-mcp
  storybook-static zig-out bazel-[\w-]+ _*generated_* package-lock\.json [^/]+\.(?:lockb?|orig|rej|out|test|exe|dll|so|dylib|a|map|whl|lcov)(?=$) (?:lcov\.info|coverage\.\w+|junit\.xml)(?=$)`);

const isNamedLikeOutput =
  anyOf(String.raw`bin lib vendor deps gen pkg release debug public site artifacts reports? binaries bundled? esm cjs \.(?:vercel|netlify|serverless|sst|yarn|bundle|idea|vs|direnv)
  [^/]*[._-](?:generated|gen|min|pb|bundle)\.[^/]+ [^/]+\.(?:[cm]?js|d\.ts|css|jar|war|wasm|node|tgz|vsix|apk|ipa|dmg|aux|toc|bin|syso)(?=$)`);

/** Names that could be source, and mean build output once git is told to ignore them. */
export function isBuiltWhenIgnored(path: string): boolean {
  return isNamedLikeOutput(path) && !isDatabase(path);
}

export function isDatabase(path: string): boolean {
  return /\.(?:db|sqlite3?|duckdb|mdb|rdb)$/i.test(path);
}
