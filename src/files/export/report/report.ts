import { findsOutliers } from '#core/tasks/by-task'
import type { ReportContent } from './content'
import { performance, summary, unusualSection, workings } from './findings'
import { Markup, markup } from './html'
import { method } from './method'
import { styleSheet } from './style'

/** One page that needs nothing else: it has no script, and may fetch nothing. */
export function reportHtml(content: ReportContent): string {
  const { model, name, date } = content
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
<h1>${title}</h1>
<p class="muted">${name} · a support vector machine, fitted with Margin · report of ${date}</p>
${[summary(content), unusualSection(content), workings(content), performance(content), method(content)]}
</main>
</body>
</html>
`.text
}
