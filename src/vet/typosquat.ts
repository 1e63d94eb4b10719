// Package names that are one slip away from a popular one.
import { type Signal, signal } from "./finding.ts";

/** Popular names, and the honest packages that happen to lie next to them. */
const POPULAR: Readonly<Record<string, string>> = {
  npm: `express lodash react preact react-dom react-redux react-router axios gaxios chalk commander moment request webpack
    typescript ttypescript eslint tslint dtslint eclint oxlint prettier mocha mongoose mongodb mysql mysql2 redis ioredis dotenv cross-env jquery mquery
    angular svelte rollup esbuild vitest nodemon nodemailer puppeteer playwright electron underscore bluebird async debug
    colors color yargs inquirer enquirer minimist minimatch rimraf semver fs-extra node-fetch body-parser cookie-parser
    jsonwebtoken bcrypt bcryptjs scrypt socket.io sequelize prisma graphql fastify winston cheerio tailwindcss postcss
    autoprefixer babel-core core-js classnames date-fns dayjs ethers discord.js openai langchain sharp stripe twilio
    firebase aws-sdk superagent supertest handlebars js-yaml crypto-js tslib ts-node uglify-js http-proxy http2-proxy
    concurrently
    @types/node @babel/core @anthropic-ai/sdk @anthropic-ai/claude-code @modelcontextprotocol/sdk @playwright/mcp
    @modelcontextprotocol/server-filesystem @modelcontextprotocol/server-memory openclaw agent-shield`,
  pypi: `requests grequests urllib3 numpy pandas scipy scapy matplotlib django flask fastapi pydantic pytest setuptools
    boto3 botocore pyyaml pillow cryptography colorama click jinja2 sqlalchemy beautifulsoup4 selenium scrapy tensorflow
    torch keras scikit-learn transformers openai anthropic langchain httpx aiohttp uvicorn gunicorn celery redis psycopg
    psycopg2 pymongo pymysql paramiko certifi python-dateutil python-dotenv opencv-python virtualenv wheel pyjwt
    websockets tiktoken fastmcp seaborn openpyxl jsonschema simplejson psutil playwright pycryptodome pycryptodomex`,
};
/** Among shorter names, nearly every one is next to another. */
const SHORTEST = 5;

let lists: ReadonlyMap<string, readonly string[]> | undefined;

/** One letter added, dropped or changed, or two neighbours swapped. */
function isOneSlip(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const agree = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  return agree(1, 0) || agree(0, 1) || agree(1, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && agree(2, 2));
}

export function typosquatSignals(ecosystem: string, name: string): Signal[] {
  lists ??= new Map(Object.entries(POPULAR).map(([key, names]) => [key, names.split(/\s+/)]));
  const popular = lists.get(ecosystem) ?? [];
  const spelled = ecosystem === "pypi" ? name.toLowerCase().replace(/[_.]/g, "-") : name.toLowerCase();
  if (spelled.length < SHORTEST || popular.includes(spelled)) return [];
  const meant = popular.find((each) => isOneSlip(spelled, each));
  if (meant === undefined) return [];
  return [{ ...signal("TYPOSQUAT", "high", `The name ${name} is one slip away from ${meant}.`), clues: [name] }];
}
