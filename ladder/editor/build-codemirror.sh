#!/bin/sh
# Builds static/editor/vendor/, which is committed, so that only this script needs Node.
set -eu
vendor=$(cd "$(dirname "$0")" && pwd)/static/editor/vendor
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

npm install --silent --ignore-scripts --no-package-lock --prefix . \
  codemirror@6.0.2 @codemirror/lang-python@6.2.1 esbuild@0.28.2

cat >exports.js <<'END'
export { basicSetup } from "codemirror";
export { indentWithTab } from "@codemirror/commands";
export { python, pythonLanguage } from "@codemirror/lang-python";
export { indentUnit, syntaxHighlighting } from "@codemirror/language";
export { lintGutter, setDiagnostics } from "@codemirror/lint";
export { EditorState, Prec } from "@codemirror/state";
export { EditorView, keymap } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
END
npx esbuild exports.js --bundle --minify --format=esm --outfile="$vendor/codemirror.js"

for licence in node_modules/*/LICENSE node_modules/@*/*/LICENSE; do
  node -p "const { name, version } = require('./${licence%LICENSE}package.json'); name + ' ' + version"
  echo
  cat "$licence"
  echo
done >"$vendor/LICENSE"
