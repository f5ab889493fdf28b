// `npm run lint` starts ESLint at the repository's root, since it will not look outside its own folder.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { "eqeqeq": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["**/three.js", "**/babylon.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["**/three.js", "**/babylon.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/babylon.js"], languageOptions: { globals: { BABYLON: "readonly" } } },
];
