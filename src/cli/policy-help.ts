/** For the verbs that judge a coding agent's calls. In `gateway` and `serve`, `strict` is the application preset. */
export const POLICY_OR_LEVEL = "a TOML, YAML or JSON file, or default or strict for the built-in rules at that level";
