// The viewer's files are one script once they are in the page, so each uses names from the others.
// tsc, which sees them together, finds the names that are undefined.
import js from "@eslint/js";

const rules = { "no-undef": "off", curly: "error", eqeqeq: "error", "prefer-const": "error" };

export default [
  js.configs.recommended,
  { rules },
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
