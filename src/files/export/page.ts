// Writes one HTML file that scores rows in a browser. Its script is built from src/page by scripts/build-page.js.
import { createHash } from 'node:crypto'
import type { ModelDocument } from '../model-file/document'
import { encodeSharedModelFile } from '../model-file/model-file'

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`

export async function modelAsPage({ name, model, scores }: ModelDocument): Promise<string> {
  const { licences, script, style } = await import('./page.generated')
  const modelFile = new TextDecoder().decode(encodeSharedModelFile({ name, notes: '', model, scores }))
  // The policy lets the page run only its own script, and send nothing anywhere.
  const policy = `default-src 'none'; script-src ${hashOf(script)} 'wasm-unsafe-eval'; style-src ${hashOf(style)}`
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Predictions</title>
<style>${style}</style>
</head>
<body>
<main><p>This page needs JavaScript, and a browser from 2024 or later.</p></main>
<script type="application/json" id="model">${modelFile.replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
<!--
${licences}
-->
</body>
</html>
`
}
