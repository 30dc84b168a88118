// Run from the repository's root (see package.json), so that it covers the
// agents' plug-ins under cmd as well as this folder.
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["*", "!cmd/", "!editors/", "**/out/"]), {
  files: ["**/*.ts"],
  extends: [js.configs.recommended, typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
  languageOptions: { parserOptions: { project: ["tsconfig.json", "vscode/tsconfig.json"], tsconfigRootDir: import.meta.dirname } },
  rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
});
