// Writes the fixtures of a release into the folder that WRITE_FIXTURES names. See docs/contributing.md.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import type { StepEdit } from '#contract/steps'
import { button, enter, fitInput, showTab, test } from '../harness'
import { untilIdle } from '../harness/fit-tab'
import {
  answersIn,
  answersInWindow,
  customers,
  fixture,
  flagsOf,
  libraryOf,
  newCustomers,
  succeed
} from './fixtures'

// A release’s library must hold nothing that another test left.
test.use({ ownApp: true })

const release = process.env.WRITE_FIXTURES ?? ''
const small = '--gap age=-999 --features age,spend,joined,région --sample 40 --folds 3'

/** Every kernel, task, solver, kind of feature and way to split, and every setting off its default somewhere. */
const kinds: Record<string, string> = {
  rbf: `train --target left ${small}`,
  'linear-pooled': 'train --target left --gap age=-999 --features age,spend,shop --kernel linear -C 0.1',
  'hard-margin': `train --target left ${small} -C hard --gamma 1 --positive no --scale minmax --seed 7`,
  probabilities: `train --target left ${small} --probability --threshold 0.3 --class-weight balanced`,
  polynomial: `train --target tier ${small} --kernel polynomial --degree 2 --coef0 2 --class-weight gold=2`,
  'three-probabilities': `train --target tier ${small} --probability --select-top 3 --group-by shop`,
  sigmoid: `train --target left ${small} --kernel sigmoid --threshold 0.2 --select-recursive 2 --refit`,
  regression: `train --target value ${small} --epsilon 0.2 --time-by joined --tolerance 0.0001`,
  'linear-regression':
    'train --target stars --task regress --features spend --kernel linear --solver dual --scale none --sample 40 --holdout 0 --folds 0 --time-limit 600',
  unfinished: `train --target left ${small} --kernel linear --solver dual --scale none -C 1e9 --time-limit 0.05`,
  tuned: `tune --target left ${small} --costs 1,10 --gammas 0.03,0.3 --metric balanced-accuracy`,
  'tuned-nested': `tune --target value ${small} --holdout 0 --costs 1,10 --gammas 0.1 --vary epsilon`,
  recipe: `train --target left --gap age=-999 --formula ratio=[spend]/[age] --features age,spend,joined,ratio,shop,région --sample 60 --folds 3 --kernel laplace --learn-scales 1 --transform age=rank+gaps --transform spend=clip+ramps:3 --transform ratio=log --transform joined=trend+weekday+month --transform shop=means`,
  text: `train --target tier ${small} --kernel linear --transform région=words+pairs+letters --class-scores`,
  outliers: 'train --task outliers --gap age=-999 --features age,spend,région --nu 0.1 --sample 60',
  'nu-weighted': `train --target left ${small} --nu 0.4 --weight-by stars --metric f1`,
  ranges: `train --target value ${small} --nu 0.5 --transform value=log --interval 0.8`,
  basis: `train --target left ${small} --basis 10`,
  worth: `train --target left ${small} --probability --action-cost 1 --benefit 9 --capacity 20 --worth-threshold --yardsticks --segment-by tier`,
  learnt: `train --target left ${small} --kernel learnt --kernel-steps 5 --loss squared --probability --label-by likeliest`,
  odds: `train --target left ${small} --kernel linear --transform région=words+odds --copies-in age,spend --no-refit`,
  'stakes-by-row': `train --target left ${small} --probability --action-cost 1 --benefit 0.1 --benefit-by value --cost-by stars`,
  'floor-and-total': `train --target value ${small} --loss squared --floor zero --total match --extremes omit --interval 0.9`,
  best: `auto --target left ${small} --effort quick`
}

const write = (name: string, value: unknown) =>
  writeFileSync(fixture(release, name), JSON.stringify(value) + '\n')

test.skip(!release, 'Only a release writes fixtures.')

test('writes the model files, and what the commands print', () => {
  mkdirSync(fixture(release, 'models'), { recursive: true })
  const models = Object.entries(kinds).map(([name, line]) => {
    const [subcommand, ...flags] = line.split(' ')
    const path = fixture(release, 'models', `${name}.json`)
    const json = JSON.parse(succeed(subcommand, customers, ...flags, '--json', '--out', path))
    for (const machine of json.machines) machine.supportVectors = machine.supportVectors.slice(0, 1)
    return {
      name,
      subcommand,
      flags,
      json,
      answers: answersIn(succeed('predict', path, newCustomers)),
      recipe: succeed('export', path, '--format', 'command')
    }
  })
  const subcommands = ['inspect', 'train', 'tune', 'auto', 'predict', 'export', 'prepare']
  write('commands.json', {
    flags: Object.fromEntries(subcommands.map((name) => [name, flagsOf(name)])),
    inspect: JSON.parse(succeed('inspect', customers, '--json', '--rows', '4')),
    models
  })
})

test('writes a file of steps, the table that it gives, and a model that holds steps', () => {
  mkdirSync(fixture(release, 'steps'), { recursive: true })
  const path = (name: string) => fixture(release, 'steps', name)
  const flags = [
    ['--gap', 'age=-999', '--correct', '2:spend=70', '--unique', '--where', '[stars] > 0'],
    ['--formula', 'ratio=[spend]/[stars]', '--rename-column', 'tier=level', '--remove', 'value'],
    ['--join', newCustomers, '--on', 'région', '--measure', 'newcomers=COUNT()'],
    ['--per', 'joined', '--measure', 'spent=SUM([spend])', '--measure', 'most=MAX([newcomers])'],
    ['--over', 'joined', '--period', 'row', '--earlier', 'before=LAG([spent], 1)']
  ]
  writeFileSync(
    path('prepared.csv'),
    succeed('prepare', customers, ...flags.flat(), '--save-steps', path('steps.json'))
  )
  const tables = ['--table', `new-customers=${newCustomers}`]
  succeed(
    'train',
    customers,
    '--steps',
    path('steps.json'),
    ...tables,
    '--target',
    'spent',
    '--folds',
    '0',
    '--out',
    path('model.json')
  )
  write('steps/answers.json', answersIn(succeed('predict', path('model.json'), customers, ...tables)))
})

test('writes the library, and what it holds', async ({ margin }) => {
  const gaps = { name: 'age', gaps: ['-999'] }
  const first = await margin.importFile(customers, { columns: [gaps] })
  const save = async (dataset: typeof first, changes: object) => {
    const features = ['age', 'spend', 'région', 'stars']
    const input = await fitInput(margin, dataset, { features, sampleRows: 60, ...changes })
    return (await margin.call('model.save', { modelId: (await margin.call('fit.run', input)).id })).id
  }
  const modelId = await save(first, { target: 'left', probability: true })
  await margin.call('model.edit', { modelId, name: 'Before the retype', notes: 'Two\nlines' })
  await margin.call('scores.learningCurve', { modelId, compute: true })
  await margin.call('features.importance', { modelId, everyFeature: false })

  const options = { columns: [gaps, { name: 'stars', type: 'category' as const }] }
  const retyped = await margin.call('dataset.reread', { datasetId: first.id, change: options })
  await save(retyped, { target: 'value', refit: true })
  const subset: typeof first = await margin.page.evaluate(async (versionId) => {
    const rows = Int32Array.from({ length: 90 }, (_, at) => 2 * at)
    const input = { versionId, name: 'every other', rule: { type: 'select', rows, keep: true } }
    return [...(await (globalThis as any).margin.call(2e9, 'data.subset', new Set([input])))][0].value
  }, retyped.versionId)
  await save(subset, { target: 'tier', kernel: 'linear' })
  const formula = { name: 'ratio', text: '[spend] / [age]' }
  await margin.call('steps.edit', {
    versionId: retyped.versionId,
    edit: { type: 'formulas', formulas: [formula] }
  })
  const more = margin.file(
    'more.csv',
    Buffer.from(
      readFileSync(customers, 'latin1').replace(/^\d+;/gm, '7$&').split('\n').slice(0, 21).join('\n'),
      'latin1'
    )
  )
  const joined = await margin.call('update.apply', {
    datasetId: first.id,
    files: [(await margin.choose(more)).handle],
    options: {},
    mode: 'add'
  })
  await save(joined, { target: 'left', features: ['ratio', 'région'] })
  let prepared = await margin.importFile(customers, { columns: [gaps] })
  const newTable = { from: 'files' as const, files: [(await margin.choose(newCustomers)).handle] }
  const summary = { measures: [{ name: 'newcomers', text: 'COUNT()' }], time: null, period: null }
  const on = [{ own: 'région', other: 'région' }]
  const edits: StepEdit[] = [
    { type: 'correct', row: 1, column: 'spend', text: '70' },
    { type: 'label', column: 'left', labels: [{ row: 2, text: 'no' }], areChosenByModel: true },
    { type: 'put', index: null, step: { kind: 'where', condition: '[stars] > 0', keep: true } },
    {
      type: 'put',
      index: null,
      step: { kind: 'join', table: 'newcomers', on, omitted: [], summary },
      newTable
    },
    { type: 'put', index: null, step: { kind: 'distinct', columns: [], off: true } }
  ]
  for (const edit of edits)
    prepared = await margin.call('steps.edit', { versionId: prepared.versionId, edit })
  await margin.call('dataset.rename', { datasetId: prepared.id, name: 'with steps' })
  await save(prepared, { target: 'left', kernel: 'learnt' })
  const { handle } = await margin.choose(fixture(release, 'models', 'tuned.json'))
  await margin.call('model.import', { file: handle })

  // Through the controls, so that the window remembers its settings, its picture and an unsaved fit.
  const { page } = margin
  await page.getByRole('navigation').getByText(subset.name).click()
  await showTab(page, 'Fit')
  await page.getByRole('combobox', { name: 'Predict' }).selectOption({ label: 'left' })
  for (const name of ['tier', 'value']) await page.getByRole('checkbox', { name, exact: true }).uncheck()
  await button(page, 'Tune C and γ').click()
  await button(page, 'In use').waitFor()
  await button(page, 'Done').click()
  await untilIdle(margin)
  await button(page, 'Save model').click()
  await untilIdle(margin)
  await showTab(page, 'Predict')
  await margin.dialogs.open(newCustomers)
  await button(page, 'Choose a file…').click()
  await untilIdle(margin)
  await showTab(page, 'Fit')
  await enter(page, 'C', '7')
  await untilIdle(margin)

  const datasets = []
  for (const dataset of await margin.call('library.datasets', null))
    datasets.push({ ...dataset, ...(await margin.call('dataset.describe', dataset)) })
  const models = []
  for (const datasetId of [...datasets.map(({ id }) => id), null]) {
    for (const { id, name, notes, settings, warnings } of await margin.call('model.list', { datasetId })) {
      const scores = await margin.call('scores.model', { modelId: id })
      const answers = await answersInWindow(margin, id)
      const runs = await margin.call('runs.list', { modelId: id })
      models.push({ id, datasetId, name, notes, settings, warnings, scores, answers, runs })
    }
  }
  const remembered = await margin.call('state.read', { key: `fit-${subset.id}` })
  await margin.quit()
  write('library.json', { datasets, models, remembered })
  writeFileSync(fixture(release, 'library.sqlite.gz'), gzipSync(readFileSync(libraryOf(margin))))
})
