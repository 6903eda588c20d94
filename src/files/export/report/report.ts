import { needsTarget } from '#core/tasks/by-task'
import type { ReportContent } from './content'
import { findings } from './findings'
import { firstPage } from './first-page'
import { Markup, markup } from './html'
import { method } from './method'
import { styleSheet } from './style'

/**
 * Returns a report as one self-contained HTML file. It has no scripts, and its security policy blocks network
 * requests.
 */
export function reportHtml(content: ReportContent): string {
  const { model, name, notes, date } = content
  const title = needsTarget(model.fittedTarget)
    ? `Predicting ${model.fittedTarget.name}`
    : `Unusual rows of ${model.data.name}`
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: ${name}</title>
<style>${new Markup(styleSheet)}</style>
</head>
<body>
<main>
<article class="first">
<h1>${title}</h1>
<p class="muted">Data: ${model.data.name} · made with Margin on ${date}</p>
${firstPage(content)}
</article>
<article class="appendix">
<h1>Appendix</h1>
<p class="muted">${name} · a support vector machine</p>
${notes !== '' && markup`<p class="notes">${notes}</p>`}
${findings(content)}
${method(content)}
</article>
</main>
</body>
</html>
`.text
}
