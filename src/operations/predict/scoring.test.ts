import Papa from 'papaparse'
import { describe, expect, test } from 'vitest'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { fit } from '#core/pipeline/testing/tables'
import { type PredictionView, unfilteredView } from '#core/predict/listing'
import type { FitSettings } from '#core/settings/settings'
import type { ReadOptions } from '#core/table/read-options'
import { allRows } from '#core/table/table'
import { readTarget, testPredictionsOf } from '#core/tasks/tasks'
import { unattended } from '#core/work'
import { read, repeat, sourceOf } from '#files/read/testing/read'
import { scoringWarnings } from '#presentation/predictions'
import { CachedRows } from './cached-rows'
import { type InputRequest, openInput } from './input'
import { listedColumns } from './listed-columns'
import { listPositions } from './listing'
import { predictedRows } from '../testing/predicted-rows'
import { Scoring } from './scoring'
import { topRows } from './top-rows'
import { scoreTypedRow } from './typed-row'
import { heldOutRows } from './held-out-rows'

const lines = repeat(
  60,
  (row) =>
    `${['007', '7', '010'][row % 3]},${row % 20}.5,2024-03-${10 + (row % 15)},${row % 20 > 9 ? 'yes' : 'no'}`
)
const training = ['code,size,day,y', ...lines].join('\n')

async function train(text = training, settings: Partial<FitSettings> = {}, options: ReadOptions = {}) {
  return fit((await read(text, options)).table, 'y', settings)
}
const model = await train()
/** Long enough for several batches. */
const COPIES = 400
const long = training + `\n${lines.join('\n')}`.repeat(COPIES - 1)

async function open(text: string, fitted = model, request: Partial<InputRequest> = {}) {
  return new Scoring(
    fitted,
    await openInput(fitted, { source: sourceOf(text), options: {}, mapping: [], ...request }, unattended)
  )
}

async function output(scoring: Scoring, asTyped = true) {
  const all = await predictedRows(scoring, scoring.batches(unattended), asTyped)
  const [header, ...rows] = all
  return {
    header,
    rows,
    column: (name: string) => rows.map((row) => row[header.indexOf(name)]),
    summary: scoring.summary()
  }
}
const score = async (...given: Parameters<typeof open>) => output(await open(...given))

async function directScores(fitted: Model, text = training) {
  const { table } = await read(text)
  const { scores } = (await predictRows(fitted, table, allRows(table.rowCount), unattended)) as any
  return [...scores].map((value) => expect.closeTo(value, 8))
}

test('rows score as the training table’s do, in the first batch and the last', async () => {
  const scores = (await score(long)).column('score')
  for (const part of [scores.slice(0, 60), scores.slice(-60)]) expect(part).toEqual(await directScores(model))
})

test('a file of one row takes the model’s types, so 7 is a code and not the code 007', async () => {
  const [first, second] = await directScores(model)
  expect((await score('code,size,day\n007,0.5,2024-03-10')).column('score')).toEqual([first])
  expect((await score('DAY;Size;code\n11.03.2024;1,5;7')).column('score')).toEqual([second])
})

test('a number that reads two ways takes the one that training has seen', async () => {
  const grams = await train('mass,y\n3100,a\n3500,a\n4200,b\n4800,b')
  expect((await score('mass;tag\n4.750;x', grams)).rows[0]).toEqual([
    '4.750',
    'x',
    'b',
    expect.any(Number),
    ''
  ])
})

test('the model’s names find the header below lines that pass for a table', async () => {
  const settings = ['gain,offset,started,mode', ...repeat(5, (row) => `${row},2,2024-01-01,fast`)]
  expect((await score([...settings, training].join('\n'))).rows).toEqual((await score(training)).rows)
})

test('the model’s names settle whether the first line is a header', async () => {
  const numbered = await train('5,9,y\n1,2,a\n3,1,b\n2,2,a\n4,0,b', {}, { header: true })
  expect((await score('5,9\n1,2', numbered)).column('prediction')).toEqual(['a'])
})

test('each oddity is named in its row and counted, and its row is scored', async () => {
  const rows = [
    '99,5,2024-03-12',
    '7,,2024-03-12',
    '7,big,2024-02-30',
    '7,5000,2024-03-12',
    ',5,2024-03-12',
    '7,5',
    '7,5,2024-03-12'
  ]
  const { column, summary } = await score(['code,size,day', ...rows].join('\n'))
  expect(column('note')).toEqual([
    'code: unseen level “99”',
    'size: missing, filled with 10',
    'size: “big” is not a number, filled with 10; day: “2024-02-30” is not a date, filled with 2024-03-17',
    'size: 5,000 is far outside the training range (0.5 to 19.5)',
    'code: missing, which it never was in training',
    expect.stringContaining('too few'),
    ''
  ])
  expect(column('score').every(Number.isFinite)).toBe(true)
  expect(summary.notedRows).toBe(6)
  expect(summary.notes.map(({ code, rows }) => `${code} ${rows}`)).toEqual([
    'unseen 2',
    'gap 2',
    'unreadable 1',
    'far 1',
    'ragged 1'
  ])
})

test.each(['linear', 'polynomial', 'rbf', 'sigmoid'] as const)(
  'an absurd value still gets a prediction (%s)',
  async (kernel) => {
    const fitted = await train(training, { kernel, probability: true })
    const { rows } = await score('code,size,day\n7,1e300,2024-03-12\n7,-1e40,2024-03-12', fitted)
    for (const row of rows) expect(row.slice(4, 7).map(Number.isFinite)).toEqual([true, true, true])
  }
)

test('a marker that was chosen to mean missing in training means that here too', async () => {
  const fitted = await train(training.replace(',3.5,', ',-999,'), {}, { gaps: ['-999'] })
  expect((await score('code,size,day\n7,-999,2024-03-12', fitted)).column('note')).toEqual([
    expect.stringMatching(/^size: missing/)
  ])
})

test('a missing column is named, and another can stand in', async () => {
  const text = 'code,width,day\n007,0.5,2024-03-10'
  await expect(open(text)).rejects.toThrow(/needs the column “size”/)
  expect(
    (await score(text, model, { mapping: [{ name: 'size', column: 'width' }] })).column('score')
  ).toEqual((await directScores(model)).slice(0, 1))
  expect((await score(text, model, { mapping: [{ name: 'size', column: null }] })).column('note')).toEqual([
    'size: missing, filled with 10'
  ])
})

test('the header passes through as typed, and the added columns give way to it', async () => {
  const { header } = await score(',code,size,day,Score,note,note\n0,7,5,2024-03-12,a,b,c')
  expect(header).toEqual([
    '',
    'code',
    'size',
    'day',
    'Score',
    'note',
    'note',
    'prediction',
    'score_2',
    'note_2'
  ])
})

test('for a spreadsheet, plain numbers become numbers, and codes, units and long identifiers stay text', async () => {
  const text =
    'code;size;day;price;tag;id;share\n7;1,5;2024-03-12;1.234,50;007;1234567890123456;5%\n7;NA;2024-03-12;;12;2;6%'
  expect((await output(await open(text), false)).rows.map((row) => row.slice(0, 7))).toEqual([
    ['7', 1.5, '2024-03-12', 1234.5, '007', '1234567890123456', '5%'],
    ['7', 'NA', '2024-03-12', '', '12', '2', '6%']
  ])
})

test('a target is scored where it is known, and a class that is new counts as wrong', async () => {
  const rows = ['1,NO', '18,yes', '18,no', '18,maybe', '18,'].map((row) => `7,2024-03-12,${row}`)
  const { summary } = await score(['code,day,size,y', ...rows].join('\n'))
  expect(summary).toMatchObject({
    isTrainingData: false,
    target: { knownRows: 4, evaluation: { rows: 4, accuracy: 0.5 } }
  })
})

test('numbered classes match in any notation, and regression is judged too', async () => {
  const numbered = training.replaceAll('yes', '1').replaceAll('no', '0')
  const text = 'code;size;day;y\n7;1,5;2024-03-12;0,0\n7;18,5;2024-03-12;1,0'
  expect((await score(text, await train(numbered))).summary.target?.evaluation.accuracy).toBe(1)
  const { column, summary } = await score(text, await train(numbered, { task: 'regress' }))
  const [low, high] = column('prediction') as number[]
  expect(summary.target?.evaluation.rmse).toBeCloseTo(Math.sqrt((low ** 2 + (high - 1) ** 2) / 2), 8)
})

test('the training file is recognised in another dialect', async () => {
  const { summary } = await score(Papa.unparse(Papa.parse(training).data, { delimiter: '\t' }))
  expect(summary.isTrainingData).toBe(true)
})

test('training rows are recognised in any order, and new rows are scored apart', async () => {
  const rows = repeat(
    90,
    (row) => `${Math.sin(row).toFixed(5)},${Math.cos(7 * row).toFixed(5)},${row % 2 ? 'yes' : 'no'}`
  )
  const fitted = await train(['a,b,y', ...rows.slice(0, 60)].join('\n'), { cost: 1000, gamma: 100 })
  const { summary } = await score(['a,b,y', ...rows.toSorted()].join('\n'), fitted)
  expect(summary.target).toMatchObject({
    evaluatedRows: 90,
    trainingOverlap: { rows: 60, metric: 1 },
    evaluation: { rows: 30 }
  })
  expect(scoringWarnings(summary, [])).toEqual([
    expect.stringMatching(/learnt from 60 of these rows.*the other 30\.$/)
  ])
})

test('labels that the model does not know are named, and give no score of 0', async () => {
  const { summary } = await score(
    'code,day,size,y\n7,2024-03-12,1,no.\n7,2024-03-12,18,yes.\n7,2024-03-12,17,yes.'
  )
  expect(summary.target?.evaluation).toBeNull()
  expect(scoringWarnings(summary, ['no', 'yes'])).toEqual([
    '3 rows have a label that the model does not know: “yes.” and “no.”. Its classes are “no” and “yes”. So there is no score.'
  ])
})

test('out-of-fold rows keep their own predictions, and are marked', async () => {
  const { table } = await read(training)
  const rows = Int32Array.of(40, 3, 17)
  const predictions = await predictRows(await train(training, { cost: 50 }), table, rows, unattended)
  const folds = [1, 2].map((testedRows, index) => ({
    index,
    testedRows,
    trainingRows: 0,
    converged: true,
    lacks: []
  }))
  const heldOut = heldOutRows(testPredictionsOf(readTarget(table, model.settings), rows, predictions), folds)
  const { input } = await open(training, model, { rows: heldOut.rows })
  const { column } = await output(new Scoring(model, input, heldOut))
  expect([column('row'), column('split'), column('size')]).toEqual([
    [4, 18, 41],
    ['fold 2', 'fold 2', 'fold 1'],
    ['3.5', '17.5', '0.5']
  ])
  expect(column('score')).toEqual([1, 2, 0].map((at) => expect.closeTo((predictions as any).scores[at], 8)))
})

test('a typed row scores as a file’s does, even when every value is missing', async () => {
  const typed = await scoreTypedRow(model, [' 007', '0,5', '10 March 2024'], unattended)
  expect((typed.predictions as any).scores[0]).toEqual((await directScores(model))[0])
  expect(typed.record(0)).toEqual(['007', 0.5, 19_792])
  expect((await scoreTypedRow(model, ['', '', ''], unattended)).record(0)).toEqual([null, null, null])
  expect((await scoreTypedRow(model, ['a"\tb', 'Total', '#'], unattended)).record(0)).toEqual([
    'a"\tb',
    null,
    null
  ])
})

test('the window’s listing filters, searches and sorts', async () => {
  const rows = ['Cy,7,18,no', 'Ann,99,2,no', 'Bo,7,,', 'Di,7,19,yes'].map((row) => `${row},2024-03-12`)
  const cached = await CachedRows.of(await open(['who,code,size,y,day', ...rows].join('\n')), unattended)
  const columns = listedColumns(cached)
  const names = columns.map(({ label }) => label)
  const list = async (view: Partial<PredictionView>) =>
    Array.from(
      (await listPositions(cached, columns, { ...unfilteredView, ...view }, unattended)).positions,
      (position) => cached.text(position, 0)
    )
  expect(names).toEqual(['who', 'prediction', 'y', 'score', 'note', 'code', 'size', 'day'])
  expect(await list({ only: 'wrong' })).toEqual(['Cy'])
  expect(await list({ search: '9', searchIn: 2 })).toEqual(['Di'])
  expect(await list({ search: '2', searchIn: 2 })).toEqual(['Ann'])
  const accuracyAt = (position: number) =>
    cached.scoring.evaluationAmong((other) => other === position)?.accuracy
  expect([0, 1, 2].map(accuracyAt)).toEqual([0, 1, undefined])
  expect(await list({ only: 'noted' })).toEqual(['Ann', 'Bo'])
  expect(await list({ only: 'clean', search: 'DI' })).toEqual(['Di'])
  expect(await list({ sort: { column: names.indexOf('size'), descending: true } })).toEqual([
    'Di',
    'Cy',
    'Ann',
    'Bo'
  ])
  expect(
    await list({ sort: { column: names.indexOf('who'), descending: false }, only: 'clean', label: 1 })
  ).toEqual(['Cy', 'Di'])
})

describe('a row with shifted cells', () => {
  const text = [
    'who,code,size,day,y',
    'Ann,7,2,2024-03-12,no',
    'Smith, 7,7,19,2024-03-12,yes',
    'Bo,7,18,2024-03-12,yes',
    'Cy,7,3,2024-03-12,no'
  ].join('\n')

  test.each([true, false])('gets a note and nothing else (as typed: %s)', async (asTyped) => {
    const { input } = await open(text)
    const { rows, summary } = await output(new Scoring(model, input, null, 1), asTyped)
    expect(rows[1]).toEqual([
      'Smith',
      ' 7',
      asTyped ? '7' : 7,
      '19',
      '2024-03-12',
      null,
      null,
      null,
      expect.stringMatching(/^no prediction: .*too many cells/)
    ])
    expect(summary).toMatchObject({
      rowCount: 4,
      scoredRows: 3,
      notes: [{ code: 'shifted', rows: 1 }],
      target: { knownRows: 3, unknownLabels: [], evaluation: { accuracy: 1 } }
    })
  })

  test('is in no ranking and no predicted class', async () => {
    const top = { rows: 10, label: 1 }
    const streamed = await Array.fromAsync(topRows(await open(text), top, unattended))
    expect([...streamed[0].positions].toSorted()).toEqual([0, 2, 3])
    const cached = await CachedRows.of(await open(text), unattended)
    const list = async (view: Partial<PredictionView>) => [
      ...(await listPositions(cached, [], { ...unfilteredView, ...view }, unattended)).positions
    ]
    expect((await list({ top })).toSorted()).toEqual([0, 2, 3])
    expect([await list({ label: 0 }), await list({ label: 1 })]).toEqual([[0, 3], [2]])
    expect(await list({ only: 'shifted' })).toEqual([1])
    const copied = [
      await predictedRows(cached.scoring, cached.batches({ positions: Int32Array.of(1) }, unattended))
    ]
    expect(copied[0][1].slice(5, 7)).toEqual([null, null])
  })

  test('shifts no column, however many there are', async () => {
    const rows = lines.flatMap((line, row) => (row % 2 ? [line] : [line, `x,${line}`]))
    expect((await score(['code,size,day,y', ...rows].join('\n'))).summary.drift).toEqual([])
  })

  test('is found at the top of a file of two rows', async () => {
    const [header, first, shifted] = text.split('\n')
    expect((await score([header, shifted, first].join('\n'))).column('prediction')).toEqual([null, 'no'])
  })

  test('is scored if the user keeps such rows', async () => {
    const options = (await score(text)).summary.warnings[0].remedies![0].change
    expect((await score(text, model, { options })).summary.scoredRows).toBe(4)
  })
})

test('rows past the window’s memory are still scored for the summary', async () => {
  const cached = await CachedRows.of(await open(long), unattended, 1)
  expect(cached.rowCount).toBeLessThan(60 * COPIES)
  expect(cached.scoring.summary().rowCount).toBe(60 * COPIES)
})

test.each([
  [7, 1],
  [1000, 0],
  [60 * COPIES + 1, 1]
])('the top %i rows for class %i are those of a full sort, streamed or listed', async (rows, label) => {
  const all = await output(await open(long))
  const score = all.header.indexOf('score')
  const expected = all.rows
    .map((cells, place) => [...cells, place + 1])
    .sort((a, b) => (label === 1 ? 1 : -1) * (Number(b[score]) - Number(a[score])))
    .slice(0, rows)
    .map((cells, place) => [place + 1, ...cells])
  const written = async (scoring: Scoring, batches: Parameters<typeof predictedRows>[1]) =>
    JSON.stringify(await predictedRows(scoring, batches))
  const text = JSON.stringify([['rank', ...all.header, 'row'], ...expected])
  const scoring = await open(long)
  expect(await written(scoring, topRows(scoring, { rows, label }, unattended))).toBe(text)
  const cached = await CachedRows.of(await open(long), unattended)
  const listing = await listPositions(cached, [], { ...unfilteredView, top: { rows, label } }, unattended)
  expect(await written(cached.scoring, cached.batches(listing, unattended))).toBe(text)
})
