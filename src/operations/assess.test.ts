import { expect, test } from 'vitest'
import type { Warning } from '#core/errors'
import type { Model } from '#core/pipeline/model'
import { seededRandom } from '#core/numeric/random'
import { fit, tableOf } from '#core/pipeline/testing/tables'
import type { Engine } from '#core/svm/engine'
import { localEngine } from '#core/svm/parallel/local-engine'
import { unattended } from '#core/work'
import { decodeModelFile, encodeModelFile } from '#files/model-file/model-file'
import { describeFitNote } from '#presentation/fit-notes'
import { withRoundedNumbers } from '#presentation/numbers'
import { assessModel, type AssessmentRequest } from './assess'
import { Evaluator } from './evaluate'
import { composeReport } from './export/report'
import { flagsFor } from './settings-flags'

const random = seededRandom(1)
const x = Array.from({ length: 300 }, () => random())
const table = tableOf({
  x,
  region: x.map((_, row) => (row % 2 === 0 ? 'north' : 'south')),
  y: x.map((value) => (random() < value ? 'yes' : 'no'))
})
const settings = { features: ['x'], positive: 'yes', holdout: 0.2, folds: 3, benefit: 10, actionCost: 6 }

/** Counts the engine's sweeps, of which cross-validation takes one. */
async function assess(model: Model, request: AssessmentRequest) {
  let sweeps = 0
  const engine: Engine = Object.create(localEngine)
  engine.sweep = (...values) => {
    sweeps++
    return localEngine.sweep(...values)
  }
  const assessment = await assessModel(new Evaluator(table, model, engine, unattended), request, unattended)
  return { ...assessment, sweeps }
}

test('only the parts that are asked for are measured, and known ones are not measured again', async () => {
  const model = await fit(table, 'y', settings)
  const plain = await assess(model, {})
  expect(plain).toMatchObject({ yardsticks: undefined, worth: undefined, segments: undefined, sweeps: 1 })
  expect(await assess(model, { known: { scores: plain.scores } })).toMatchObject({
    scores: plain.scores,
    sweeps: 0
  })
})

test('one cross-validation serves every part, and the scores are those at the threshold that gains most', async () => {
  const fitted = await fit(table, 'y', settings)
  const request = { worth: true, worthThreshold: { keepGoal: false }, yardsticks: true, segmentBy: 'region' }
  const { model, scores, worth, yardsticks, segments, sweeps } = await assess(fitted, request)
  expect(sweeps).toBe(1)
  expect(model.threshold).toBe(worth!.plan!.threshold)
  expect(model.threshold).not.toBe(fitted.threshold)
  expect(scores).toEqual((await assess(model, {})).scores)
  expect([yardsticks!.testSet, segments!.segments.length]).toEqual(['holdout', 2])
})

test('a stored warning whose code is no longer given still shows its message', async () => {
  const retired = {
    code: 'too-many-flagged',
    message: 'An earlier release said this.'
  } as unknown as Warning<never>
  const model = { ...(await fit(table, 'y', settings)), warnings: [retired] }
  const document = decodeModelFile(encodeModelFile({ name: 'old', notes: '', model }), 'old')
  expect(document.model.warnings).toEqual([retired])
  expect(await composeReport(document, null, unattended)).toContain(retired.message)
})

test('the numbers in a remedy are rounded as its label is', async () => {
  const model = await fit(table, 'y', { ...settings, cost: 0.0003 })
  const [remedy] = describeFitNote({ code: 'all-support-vectors', cause: 'cost' }, model).remedies!
  expect([remedy.label, ...flagsFor(remedy.change)]).toEqual(['Raise C to 0.003', '-C', '0.003'])
  const { change } = withRoundedNumbers({
    label: '',
    change: { threshold: 1 / 3, sampleRows: 123_457, gamma: null }
  })
  expect(change).toEqual({ threshold: 0.3333, sampleRows: 123_457, gamma: null })
})
