import { expect, test } from 'vitest'
import { planOfModel, testHoldout } from '#core/evaluate/test-sets'
import { evaluateModel, fit, noisyTable, sampleTable, tableOf } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { localEngine } from '#core/svm/parallel/local-engine'
import type { Table } from '#core/table/table'
import { unattended } from '#core/work'
import { describeContext } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { composeReport } from './report'

async function report(
  table: Table,
  target: string,
  settings: Partial<FitSettings> = {},
  { name = 'A model', withData = true } = {}
) {
  const model = await fit(table, target, { holdout: 0.25, folds: 2, ...settings })
  const { scores } = await evaluateModel(table, model)
  const tested = () => testHoldout(planOfModel(table, model, localEngine), model, unattended)
  const html = await composeReport(
    { name, notes: name, model, scores },
    withData ? { table, tested } : null,
    unattended
  )
  expect(html).not.toMatch(/NaN|undefined|Infinity|\[object/)
  return { html, scores, charts: [...html.matchAll(/<figure><h3>(.*?)</g)].map(([, title]) => title) }
}

test('two classes: scores with their intervals, charts, certificate and command', async () => {
  const { html, scores, charts } = await report(sampleTable('penguins'), 'sex', {
    kernel: 'linear',
    probability: true
  })
  expect(html).toContain(
    `Better than always predicting “male”: accuracy ${formatMetric('accuracy', scores.holdout!.accuracy)}`
  )
  expect(html).toContain(describeContext(scores.crossValidation!).split(' · ')[0])
  expect(charts.slice(1)).toEqual([
    'Which columns it leans on',
    'Weights',
    'Where it is right and wrong',
    'ROC curve',
    'Precision against recall',
    'Are the probabilities right?'
  ])
  for (const words of [
    'The fit is optimal',
    '11 left out for having no target',
    'margin train test.csv --target sex'
  ])
    expect(html).toContain(words)
})

test('regression has its own charts', async () => {
  const { charts } = await report(sampleTable('iris'), 'petal_width')
  expect(charts).toEqual(
    expect.arrayContaining(['Predicted against actual petal_width', 'How large the errors are'])
  )
})

test('a model of noise is not flattered', async () => {
  const { html } = await report(noisyTable(80, 0), 'y')
  expect(html).toMatch(/(No|Not clearly) better than always predicting/)
  expect(html).toContain('<ul class="warnings">')
})

test('without data or scores, it says so', async () => {
  const { html, charts } = await report(noisyTable(20, 1), 'y', { holdout: 0, folds: 0 }, { withData: false })
  expect(charts).toEqual([])
  expect(html).toMatch(/nothing here says how well it predicts[^]*without the training data/)
})

test('users’ text stays text, and nothing is fetched', async () => {
  const text = (word: string) => `"'><img src=${word}>`
  const cells = (make: (row: number) => string | number) => Array.from({ length: 40 }, (_, row) => make(row))
  const table = tableOf({
    [text('a')]: cells((row) => row),
    [text('b')]: cells((row) => text(`${row % 3}`)),
    [text('y')]: cells((row) => text(row < 20 ? 'p' : 'q'))
  })
  const { html } = await report(table, text('y'), { kernel: 'linear' }, { name: text('name') })
  expect(html).toContain('&#60;img src=y&#62;')
  expect(html).not.toMatch(/<img|<script|<link|url\(|href=/)
})
