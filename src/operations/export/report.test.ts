import { expect, test } from 'vitest'
import { columnOf, evaluateModel, fit, noisyTable, sampleTable, tableOf } from '#core/pipeline/testing/tables'
import type { FitSettings } from '#core/settings/settings'
import { localEngine } from '#core/svm/parallel/local-engine'
import type { Table } from '#core/table/table'
import { unattended } from '#core/work'
import { describeContext } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { Evaluator } from '../evaluate'
import { composeReport } from './report'

async function report(
  table: Table,
  target: string,
  settings: Partial<FitSettings> = {},
  { name = 'A model', withData = true } = {}
) {
  const model = await fit(table, target, { holdout: 0.25, folds: 2, ...settings })
  const { scores } = await evaluateModel(table, model)
  const html = await composeReport(
    { name, notes: name, model, scores },
    withData ? new Evaluator(table, model, localEngine, unattended) : null,
    unattended
  )
  expect(html).not.toMatch(/NaN|undefined|Infinity|\[object/)
  const first = html.split(/<article.*?>/)[1].replace(/<.*?>/g, ' ')
  expect(first).not.toMatch(
    /kernel|support vector|solver|dual|optimal|converge|[γελθν]|RBF|SVM|\bfolds?\b|\bp [=<]/i
  )
  return { html, first, scores, charts: [...html.matchAll(/<figure><h3>(.*?)</g)].map(([, title]) => title) }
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
    'Permutation importance',
    'Weights of the linear model',
    'Where it is right and wrong',
    'ROC curve',
    'Precision–recall curve',
    'Calibration'
  ])
  for (const words of [
    'The fit is optimal',
    '11 left out for having no target',
    '<span>margin train test.csv</span> <span>--target sex</span>'
  ])
    expect(html).toContain(words)
})

test('the first page gives the gain, the yardsticks, the drivers and the cautions', async () => {
  const stakes = { actionCost: 10, benefit: 200, successRate: 0.25, capacity: 50 }
  const { first } = await report(noisyTable(400, 0.8), 'y', stakes)
  // The top 50 are all “yes”, and each brings 25% of 200 for a cost of 10.
  expect(first).toContain('Act on the top 50 of 400 rows, for a net gain of about 2,000.')
  expect(first).toMatch(/Boosted trees[^]*Logistic regression[^]*rises as a grows[^]*are assumptions/)
  expect(first).not.toContain('as b grows')
})

test('the first page turns the solver’s warnings into plain words, or leaves them to the appendix', async () => {
  const { first, html } = await report(noisyTable(120, 0), 'y', { gamma: 1e6, cost: 0.01 })
  expect(html).toContain('Nearly every training row is a support vector')
  expect(first).toContain('not clearly better than giving every row one answer')
})

test('a table’s cell breaks only within a run that no column could hold', async () => {
  const { columns, rowCount } = noisyTable(40, 1)
  const long = { ...columns[0], name: 'a'.repeat(30) }
  const { html } = await report({ rowCount, columns: [long, ...columns.slice(1)] }, 'y')
  expect(html).toContain(`${'a'.repeat(24)}<wbr>aaaaaa</th><td>number</td>`)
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

test('noise has no drivers, and the first page says so', async () => {
  const { first } = await report(noisyTable(400, 0), 'y')
  expect(first).toContain('No column stands out')
  expect(first).toContain('not clearly better than picking rows at random')
  expect(first).not.toMatch(/as [ab] grows|drivers are patterns/)
})

test('a refitted model’s report measures its drivers on unseen rows, and says when it was tested', async () => {
  const { first, html, charts } = await report(noisyTable(400, 0.8), 'y', { refit: true })
  expect(first).toMatch(/That test came before the model was fitted again[^]*rises as a grows/)
  expect(first).not.toContain('as b grows')
  expect(first).not.toContain('picking rows at random')
  expect(charts).toContain('Permutation importance')
  expect(html).toContain('400 to learn from, of which 100 were first held out')
})

test.each([
  ['classes', 'y', {}],
  ['unusual rows', '', { task: 'outliers', holdout: 0, folds: 0 }]
] as const)(
  'a report on %s says that it shows rows, and holds no other column’s cells',
  async (_, target, settings) => {
    const { columns, rowCount } = noisyTable(120, 1)
    const owner = columnOf(
      'owner',
      Array.from({ length: rowCount }, (_, row) => `secret ${row % 9}`)
    )
    const table = { rowCount, columns: [owner, ...columns] }
    const { html } = await report(table, target, { ...settings, features: ['a', 'b'] })
    expect(html).toContain('Its charts show rows of the data as points')
    expect(html.includes('lists the most unusual rows')).toBe(html.includes('What makes it unusual'))
    expect(html).not.toContain('secret')
  }
)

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
