import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { newest } from '#files/model-file/versions'
import { formatMetric } from '#presentation/metrics'
import { testPredictionsOf } from '../tasks/tasks'
import { type ClassCurves, curvesOf } from './curves'
import * as reference from './testing/reference'
import {
  closeToDeep,
  evaluationOf,
  numberTestPredictions,
  twoClasses,
  withOdds
} from './testing/test-predictions'

const two = twoClasses(reference.two.actual, reference.two.scores)
const three = withOdds(['a', 'b', 'c'], reference.three.actual, reference.three.odds)
const codes = (scores: { notes: { code: string }[] }) => scores.notes.map(({ code }) => code)

describe('against scikit-learn and SciPy', () => {
  test.each([
    ['two classes, with tied scores', two, reference.two],
    ['three classes, with probabilities', three, reference.three]
  ])('%s', (_, tested, expected) => {
    const scores = evaluationOf(tested)
    expect(scores).toMatchObject(closeToDeep(expected.metrics))
    expect(scores.confusion).toEqual(expected.confusion)
    expect(scores.intervals.accuracy).toEqual(closeToDeep(expected.interval))
    for (const key of ['precision', 'recall', 'f1'] as const)
      expect(scores.classes.map((entry) => entry[key])).toEqual(closeToDeep(expected[key]))
  })

  test('the baseline is the score of one answer for every row', () => {
    expect(evaluationOf(three).baseline).toEqual(closeToDeep(reference.three.baseline))
  })

  test('regression', () => {
    const { actual, first, metrics, baseline, intervals } = reference.numbers
    const scores = evaluationOf(numberTestPredictions(actual, first))
    expect(scores).toMatchObject(closeToDeep({ ...metrics, baseline }))
    // The plain delta method's intervals, which skew and kurtosis may only widen.
    for (const [name, [low, high]] of Object.entries(intervals)) {
      const below = low - scores.intervals[name][0]
      const above = scores.intervals[name][1] - high
      expect([Math.min(below, above) > -1e-9, below + above < (high - low) / 3], name).toEqual([true, true])
    }
  })

  test('the ROC curve', () => {
    const { hits, falseAlarms } = reference.two
    const points = hits.map((hit, step) => ({
      x: falseAlarms[step] / falseAlarms.at(-1)!,
      y: hit / hits.at(-1)!
    }))
    expect((curvesOf(two, null) as ClassCurves).roc).toEqual(closeToDeep(points))
  })
})

describe('where a figure is not defined', () => {
  test('a class that is never predicted has precision 0 and a note', () => {
    const scores = evaluationOf(twoClasses([0, 0, 0, 1], [-1, -2, -3, -0.5]))
    expect(scores).toMatchObject({ accuracy: 0.75, f1: 0, mcc: 0, rocAuc: 1, beatsBaseline: false })
    expect(scores.classes[1].precision).toBe(0)
    expect(codes(scores)).toEqual(['no-better-than-baseline', 'never-predicted'])
    expect(scores.notes[0].message).toBe(
      'The model is no better than always predicting “no”: accuracy 75.0% against 75.0%.'
    )
  })

  test('rows of one class have no curves, and say so', () => {
    const tested = twoClasses([0, 0], [-1, 1])
    expect(evaluationOf(tested)).not.toHaveProperty('rocAuc')
    expect(codes(evaluationOf(tested))).toContain('absent-class')
    expect(curvesOf(tested, null)).toBeNull()
  })

  test('a constant target has no R², even where its mean rounds', () => {
    const scores = evaluationOf(numberTestPredictions([0.1, 0.1, 0.1], [0.2, 0.1, 0]))
    expect(scores).not.toHaveProperty('r2')
    expect(codes(scores)).toContain('constant-target')
  })

  test('any rows give scores that survive JSON and the model file’s schema', () => {
    const cell = fc.integer({ min: 0, max: 2 })
    const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 })
    fc.assert(
      fc.property(rows, (pairs) => {
        const [actual, guesses] = [0, 1].map((side) => pairs.map((pair) => pair[side]))
        const odds = guesses.flatMap((guess) => [0, 1, 2].map((label) => (label === guess ? 1 : 0)))
        for (const tested of [
          twoClasses(
            actual.map((label) => label % 2),
            guesses
          ),
          withOdds(['a', 'b', 'c'], actual, odds),
          numberTestPredictions(actual, guesses)
        ]) {
          const scores = { holdout: evaluationOf(tested), crossValidation: null }
          expect(newest.document.shape.scores.parse(JSON.parse(JSON.stringify(scores)))).toEqual(scores)
          expect(JSON.stringify(scores)).not.toMatch(/NaN|undefined/)
        }
      }),
      { seed: 1, numRuns: 150 }
    )
  })
})

test('a model that knows two of three classes is scored in the target’s classes', () => {
  const target = {
    task: 'classify' as const,
    name: 'y',
    classes: ['a', 'b', 'c'],
    labels: Int32Array.of(0, 1, 2),
    rows: Int32Array.of(0, 1, 2)
  }
  const own = { ...twoClasses([0, 0, 0], [-2, 0.5, 3]), classes: ['a', 'c'] }
  const scores = evaluationOf(testPredictionsOf(target, target.rows, own))
  expect(scores.confusion).toEqual([
    [1, 0, 0],
    [0, 0, 1],
    [0, 0, 1]
  ])
  expect(scores.rocAuc).toBeCloseTo((1 + 0.5 + 1) / 3)
})

test('a model below the baseline in accuracy is given credit for telling the classes apart', () => {
  const actual = Array.from({ length: 1000 }, (_, row) => (row < 50 ? 1 : 0))
  const [note] = evaluationOf(
    twoClasses(
      actual,
      actual.map((_, row) => (row < 150 ? 1 : -1))
    )
  ).notes
  expect(note.message).toMatch(/no better than always predicting “no”.*does tell the classes apart/)
})

test('calibration bins keep every row, each in its own tenth', () => {
  const { calibration } = curvesOf(three, 'a') as ClassCurves
  const total = (of: (bin: NonNullable<typeof calibration>[number]) => number) =>
    calibration!.reduce((sum, bin) => sum + of(bin), 0)
  expect(total(({ rows }) => rows)).toBe(30)
  expect(total(({ rows, observed }) => rows * observed)).toBeCloseTo(
    reference.three.actual.filter((label) => label === 0).length
  )
  expect(new Set(calibration!.map(({ predicted }) => Math.floor(10 * predicted + 1e-9))).size).toBe(
    calibration!.length
  )
})

test('an imperfect score is never rounded up to a perfect one', () => {
  expect([
    formatMetric('rocAuc', 0.9999),
    formatMetric('accuracy', 0.9999),
    formatMetric('r2', -1e-5)
  ]).toEqual(['>0.999', '>99.9%', '0.000'])
})
