import { findsOutliers } from '#core/tasks/by-task'
import type { ReportContent } from './content'
import { decisions, performance, summary, unusualSection, workings } from './findings'
import { firstPage } from './first-page'
import { Markup, markup } from './html'
import { method } from './method'
import { styleSheet } from './style'

/** One file that needs nothing else: it has no script, and may fetch nothing. */
export function reportHtml(content: ReportContent): string {
  const { model, name, notes, date } = content
  const title = findsOutliers(model.fittedTarget)
    ? `Unusual rows of ${model.data.name}`
    : `Predicting ${model.fittedTarget.name}`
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
<article class="first${content.worth && ' full'}">
<h1>${title}</h1>
<p class="muted">Data: ${model.data.name} · made with Margin on ${date}</p>
${firstPage(content)}
</article>
<article class="appendix">
<h1>Appendix</h1>
<p class="muted">${name} · a support vector machine</p>
${notes !== '' && markup`<p class="notes">${notes}</p>`}
${[summary(content), unusualSection(content), workings(content), performance(content), decisions(content), method(content)]}
</article>
</main>
</body>
</html>
`.text
}
