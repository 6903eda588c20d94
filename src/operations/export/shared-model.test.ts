import { describe, expect, test } from 'vitest'
import { explain } from '#core/explain/explain'
import { reasonsFor } from '#core/explain/reasons'
import { strongestWords } from '#core/explain/words'
import { encodeRows } from '#core/features/encode'
import { textsAmong } from '#core/features/text-feature'
import { modelFacts } from '#core/pipeline/facts'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { evaluateModel, fit, noisyTable, sampleTable, tableOf } from '#core/pipeline/testing/tables'
import { TrainingDataDetector } from '#core/pipeline/training-data'
import { trainingRowMarker } from '#core/predict/training-rows'
import type { FitSettings } from '#core/settings/settings'
import { localEngine } from '#core/svm/parallel/local-engine'
import { computeScores } from '#core/svm/simd/scoring'
import { keepsWeights } from '#core/svm/simd/sparse-scorer'
import { allRows, columnNamed, type Table } from '#core/table/table'
import { scoreSample } from '#core/view/scored-sample'
import { pictureRequestSchema } from '#core/view/picture'
import { featureValueAt } from '#core/view/slice'
import { unattended } from '#core/work'
import { modelAsOnnx } from '#files/export/onnx/onnx'
import { modelAsSql } from '#files/export/sql/sql'
import { decodeModelFile, encodeModelFile, encodeSharedModelFile } from '#files/model-file/model-file'
import { describeDisclosure } from '#presentation/disclosure'
import { drawPicture } from '#presentation/pictures/draw-picture'
import { Evaluator } from '../evaluate'
import { composeReport } from './report'

const fileOf = (model: Model): Uint8Array => encodeSharedModelFile({ name: '', notes: '', model })
const shared = (model: Model): Model => decodeModelFile(fileOf(model), 'm.json').model

/** Matches the same value, with its fractions equal but for the order in which they were summed. */
function nearly(value: unknown): unknown {
  const plain = (part: unknown): unknown => (ArrayBuffer.isView(part) ? [...(part as Float64Array)] : part)
  const rounded = (_: string, part: unknown): unknown =>
    typeof part === 'number' ? Number(part.toFixed(7)) + 0 : plain(part)
  return JSON.parse(JSON.stringify(value, rounded))
}

const penguins = sampleTable('penguins')
const messages = sampleTable('support-messages')
const words: FitSettings['transforms'] = [
  { column: 'message', kind: 'words' },
  { column: 'message', kind: 'pairs' }
]
const text = { features: ['channel', 'message'], transforms: words, sampleRows: 300 }

const cases: [name: string, table: Table, target: string, settings: Partial<FitSettings>][] = [
  ['two classes, with probabilities', penguins, 'sex', { probability: true }],
  ['three classes', penguins, 'species', {}],
  ['regression, with intervals', penguins, 'body_mass_g', { interval: 0.9 }],
  ['text', messages, 'team', text]
]

describe.each(cases)('a shared linear model: %s', async (_, table, target, settings) => {
  const model = await fit(table, target, { kernel: 'linear', holdout: 0.2, folds: 2, ...settings })
  const back = shared(model)
  const rows = allRows(60)

  test('holds nothing that belongs to one row', () => {
    const { svm, data } = JSON.parse(Buffer.from(fileOf(model)).toString()).model
    expect(svm).toMatchObject({ vectorRows: '', vectors: { rows: 0, values: '' } })
    expect(svm.vectors.sparse?.values ?? '').toBe('')
    expect(data.rowKeys ?? '').toBe('')
    for (const machine of svm.machines) {
      expect(machine).toMatchObject({ vectors: '', coefficients: '', cases: '' })
      expect(machine).not.toHaveProperty('multipliers')
    }
    expect(trainingRowMarker(back)).toBeNull()
  })

  test('predicts and explains as the whole model does', async () => {
    const answersOf = async (from: Model): Promise<unknown> => {
      const record = from.preparation.features.map(({ name }) => featureValueAt(columnNamed(table, name), 0))
      const { shares, remainder, contributions, bias } = explain(from, record)
      return nearly({
        predictions: await predictRows(from, table, rows, unattended),
        reasons: await reasonsFor(from, { table, rows }, { maxReasons: 3 }, unattended),
        shares,
        sum: contributions.reduce((sum, { term }) => sum + term, remainder.sum + bias),
        weights: strongestWords(from, 5).map(({ sides }) => sides.flat().map(({ weight }) => weight))
      })
    }
    expect(await answersOf(back)).toEqual(await answersOf(model))
  })

  test('keeps its figures, and is written again as it was', () => {
    expect(modelFacts(back)).toEqual(modelFacts(model))
    expect(Buffer.compare(fileOf(back), fileOf(model))).toBe(0)
  })

  test('gives a report with its data, and draws the same plane', async () => {
    const { scores } = await evaluateModel(table, back)
    const evaluator = new Evaluator(table, back, localEngine, unattended)
    const html = await composeReport({ name: '', notes: '', model: back, scores }, evaluator, unattended)
    expect(html).toContain(`${model.svm.vectors.rows} of ${model.data.trainingRows.length} rows`)
    const shapesOf = async (from: Model): Promise<unknown> => {
      const sample = await scoreSample({ model: from, table }, unattended)
      const request = pictureRequestSchema.parse({
        view: 'features',
        x: from.preparation.features[0].name,
        y: null
      })
      return nearly((await drawPicture(sample, request, unattended)).shapes)
    }
    expect(await shapesOf(back)).toEqual(await shapesOf(model))
  })
})

test('a shared linear model gives the same SQL and ONNX', async () => {
  const model = await fit(penguins, 'species', { kernel: 'linear' })
  const sql = { dialect: 'sqlite', table: 't' } as const
  expect(modelAsSql(shared(model), sql)).toBe(modelAsSql(model, sql))
  expect(modelAsOnnx(shared(model))).toEqual(modelAsOnnx(model))
})

test('a shared linear model recognises its own table, and no other', async () => {
  const table = noisyTable(200, 1)
  const model = shared(await fit(table, 'y', { kernel: 'linear', holdout: 0.2 }))
  const recognises = (candidate: Table): boolean => {
    const detector = new TrainingDataDetector(model)
    detector.add(candidate, 0)
    return detector.recognised
  }
  expect(recognises(table)).toBe(true)
  expect(recognises(noisyTable(200, 2))).toBe(false)
})

test.each(['linear', 'rbf'] as const)(
  'the terms of a shared %s model do not read as a text',
  async (kernel) => {
    const model = await fit(messages, 'team', { ...text, kernel })
    const back = shared(model)
    for (const { terms } of textsAmong(back.preparation.features)[0].feature.vocabularies)
      expect(terms).toEqual(terms.toSorted())
    const labelsOf = async (from: Model): Promise<unknown> => {
      const predictions = await predictRows(from, messages, allRows(200), unattended)
      return 'labels' in predictions && predictions.labels
    }
    expect(await labelsOf(back)).toEqual(await labelsOf(model))
  }
)

test('a text model of too many classes to keep each θ in full predicts the same', async () => {
  const rows = Array.from(allRows(240))
  const table = tableOf({
    message: rows.map(
      (row) =>
        `topic${row % 60} ${rows
          .slice(0, 8)
          .map((at) => `w${row}x${at}`)
          .join(' ')}`
    ),
    size: rows.map((row) => row % 7),
    y: rows.map((row) => `class ${row % 60}`)
  })
  const model = await fit(table, 'y', { kernel: 'linear', transforms: words })
  const back = shared(model)
  expect(keepsWeights(back.svm)).toBe(false)
  const [expected, scores] = [model, back].map(({ svm, preparation }) =>
    computeScores(svm, encodeRows(preparation, table, allRows(20)))
  )
  expect(scores.filter((score, at) => !(Math.abs(score - expected[at]) < 1e-12))).toHaveLength(0)
})

test('an unfinished linear fit continues from its shared file, whose multipliers show no class', async () => {
  const table = noisyTable(400, 0.3)
  const settings = { kernel: 'linear', solver: 'dual' } as const
  const finished = await fit(table, 'y', settings)
  const [machine] = finished.svm.machines
  const certificate = { ...machine.certificate, verdict: 'unfinished' } as const
  const startFrom = shared({ ...finished, svm: { ...finished.svm, machines: [{ ...machine, certificate }] } })
  expect(Math.min(...startFrom.svm.machines[0].multipliers!.values)).toBeGreaterThan(0)
  const [continued] = (await fit(table, 'y', settings, { startFrom })).svm.machines
  expect(continued.certificate.verdict).toBe('optimal')
  expect(continued.steps).toBeLessThan(machine.steps / 10)
})

test('a shared linear model’s warning quotes no cell', async () => {
  const x = Array.from(allRows(100))
  const model = await fit(tableOf({ x, y: x.map((row) => (row === 7 ? 987_654 : row)) }), 'y', {
    kernel: 'linear'
  })
  const messageOf = ({ warnings }: Model): string | undefined =>
    warnings.find(({ code }) => code === 'extreme-target')?.message
  expect(messageOf(model)).toContain('987,654 in row 8')
  expect(messageOf(shared(model))).toMatch(/^“y” has a few extreme values/)
  expect(describeDisclosure('html', modelFacts(model))).toContain('A warning may quote')
})

test('a file without rows whose parts disagree is refused', async () => {
  const model = shared(await fit(messages, 'team', { ...text, kernel: 'linear' }))
  const machines = model.svm.machines.map((machine) => ({ ...machine, sparseWeights: undefined }))
  const bytes = encodeModelFile({ name: '', notes: '', model: { ...model, svm: { ...model.svm, machines } } })
  expect(() => decodeModelFile(bytes, 'm.json')).toThrow(/weights do not match its words/)
})

test('each export says what it holds', async () => {
  const kernel = modelFacts(await fit(noisyTable(60, 1), 'y'))
  expect(describeDisclosure('sql', kernel)).toContain(
    `The query holds ${kernel.supportVectors} rows of the training data, with their values of “a” and “b”, and can give away their “y”.`
  )
  const linear = { ...kernel, kernel: { kind: 'linear' } } as const
  expect(describeDisclosure('model', linear)).toContain('holds no row of the training data')
  expect(describeDisclosure('model', { ...linear, features: [{ name: 'note', type: 'text' }] })).toContain(
    'the words of the training texts in “note”'
  )
  expect(describeDisclosure('pdf', linear, { withData: true })).toContain('show rows of the data as points')
  expect(describeDisclosure('html', kernel)).toContain('shows no row')
})
